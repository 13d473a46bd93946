#include "moments.h"

/* Of two passes, nothing tells which one moved. */
enum { LEAST_PASSES = 3 };
/* A shorter pass is mostly the clock's own grain. */
static const double least_ns = 1000;
/* A count has a grain of one, which is over 1% of anything less. */
static const double least_count = 100;
/* A figure was interrupted if its logarithm is this far above the least. */
static const double interruption = 0.25;
/* Added to each variance, so that no kernel outweighs the rest for being steady by chance. */
static const double least_variance = 0.001;

/* A pass that counts in the kernel in hand. */
typedef struct counted_pass {
    size_t timer;
    double usual_ns;
    by_run ratios; /* NAN for one that is left out */
} counted_pass;

typedef LIST(counted_pass) pass_list;

moments new_moments(const selection *input, const run_plan plans[SIDES]) {
    return (moments){.plans = plans,
                     .least_pass = counts_time(input->book) ? least_ns : least_count,
                     .of_timer = allocate(input->book->timers.count, sizeof(weighted_runs)),
                     .levels = new_by_run(plans)};
}

void clear_moments(moments *m) {
    for (size_t i = 0; i < m->timers.count; i++) {
        weighted_runs *w = &m->of_timer[m->timers.at[i]];
        free_by_run(&w->sums);
        free_by_run(&w->weights);
        *w = (weighted_runs){0};
    }
    m->timers.count = 0;
    m->kernels = 0;
    m->shift_at_best = 0;
    clear_by_run(&m->levels);
}

void free_moments(moments *m) {
    clear_moments(m);
    free(m->timers.at);
    free(m->of_timer);
    free_by_run(&m->levels);
}

/* ---- One kernel ---- */

static double least_of(const double *values, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = values[i] < least ? values[i] : least;
    return least;
}

static pass_list take_ratios(const moments *m, const kernel_runs *k) {
    size_t runs = count_runs(&k->time);
    pass_list passes = {0};
    for (size_t i = 0; i < k->set.used; i++) {
        const pass_runs *p = &k->set.passes.at[i];
        double usual_ns = median_of_copy(p->self.of, runs);
        bool always_ran = least_of(p->self.of, runs) > 0;
        if (usual_ns < m->least_pass || !always_ran)
            continue;
        by_run ratios = new_by_run(m->plans);
        for (size_t run = 0; run < runs; run++)
            ratios.of[run] = log(p->self.of[run] / usual_ns);
        PUSH(passes, (counted_pass){p->timer, usual_ns, ratios});
    }
    return passes;
}

/* Subtracts from each ratio the median of the others in its run. Returns each run's level: the mean
 * of those medians. */
static by_run take_out_levels(const pass_list *passes, const run_plan plans[SIDES]) {
    by_run levels = new_by_run(plans);
    double *ratios = allocate(passes->count, sizeof *ratios);
    double *others = allocate(passes->count, sizeof *others);
    for (size_t run = 0; run < count_runs(&levels); run++) {
        for (size_t i = 0; i < passes->count; i++)
            ratios[i] = passes->at[i].ratios.of[run];
        medians_of_others(ratios, passes->count, others);
        for (size_t i = 0; i < passes->count; i++) {
            passes->at[i].ratios.of[run] -= others[i];
            levels.of[run] += others[i] / (double)passes->count;
        }
    }
    free(others);
    free(ratios);
    return levels;
}

/* The slower side sets the limit, or a large slowdown would pass for interruptions. Both sides have
 * the same limit: one of its own would pull each side together, and raise false alarms. */
static void leave_out_interruptions(const by_run *ratios) {
    double old_least = least_of(side_of(ratios, OLD), ratios->runs[OLD]);
    double new_least = least_of(side_of(ratios, NEW), ratios->runs[NEW]);
    double limit = fmax(old_least, new_least) + interruption;
    for (size_t run = 0; run < count_runs(ratios); run++)
        if (ratios->of[run] > limit)
            ratios->of[run] = NAN;
}

/* The mean and variance of what is left, over both sides. */
typedef struct spread {
    double mean, variance;
} spread;

static spread spread_of(const by_run *ratios) {
    double count = 0, sum = 0, squares = 0;
    for (size_t run = 0; run < count_runs(ratios); run++) {
        if (isnan(ratios->of[run]))
            continue;
        count++;
        sum += ratios->of[run];
        squares += ratios->of[run] * ratios->of[run];
    }
    double mean = sum / count;
    return (spread){mean, squares / count - mean * mean};
}

static void add_pass(moments *m, const counted_pass *p) {
    weighted_runs *to = &m->of_timer[p->timer];
    if (!to->sums.of) {
        *to = (weighted_runs){new_by_run(m->plans), new_by_run(m->plans)};
        PUSH(m->timers, p->timer);
    }
    leave_out_interruptions(&p->ratios);
    spread s = spread_of(&p->ratios);
    double weight = sqrt(p->usual_ns) / (s.variance + least_variance);
    for (size_t run = 0; run < count_runs(&p->ratios); run++) {
        if (isnan(p->ratios.of[run]))
            continue;
        to->sums.of[run] += weight * (p->ratios.of[run] - s.mean);
        to->weights.of[run] += weight;
    }
}

static void add_passes(moments *m, const pass_list *passes) {
    by_run levels = take_out_levels(passes, m->plans);
    for (size_t i = 0; i < passes->count; i++)
        add_pass(m, &passes->at[i]);
    m->kernels++;
    add_by_run(&m->levels, &levels);
    m->shift_at_best += least_of(side_of(&levels, NEW), levels.runs[NEW]) -
                        least_of(side_of(&levels, OLD), levels.runs[OLD]);
    free_by_run(&levels);
}

void add_moments(moments *m, const kernel_runs *k) {
    if (k->time.runs[OLD] < 2 || k->time.runs[NEW] < 2)
        return;
    pass_list passes = take_ratios(m, k);
    if (passes.count >= LEAST_PASSES)
        add_passes(m, &passes);
    for (size_t i = 0; i < passes.count; i++)
        free_by_run(&passes.at[i].ratios);
    free(passes.at);
}

/* ---- All kernels ---- */

/* Each run's level, and the pass's figure in it. */
static weighted_points points_of(const moments *m, const weighted_runs *w, int side) {
    const double *sums = side_of(&w->sums, side), *weights = side_of(&w->weights, side);
    const double *levels = side_of(&m->levels, side);
    weighted_points points = {0};
    for (size_t run = 0; run < w->sums.runs[side]; run++)
        if (weights[run] > 0)
            PUSH(points, (weighted_point){levels[run] / (double)m->kernels,
                                          sums[run] / weights[run], weights[run]});
    return points;
}

estimate shift_against_rest(const moments *m, size_t timer_index) {
    const weighted_runs *w = &m->of_timer[timer_index];
    if (!w->sums.of)
        return (estimate){0};
    weighted_points old = points_of(m, w, OLD), new = points_of(m, w, NEW);
    estimate shift = difference_at_equal_x(&old, &new, LEAST_SCATTER);
    free(old.at);
    free(new.at);
    return shift;
}

level_change shift_of_level(const moments *m) {
    if (!m->kernels)
        return (level_change){0};
    by_run averages = new_by_run(m->plans);
    for (size_t run = 0; run < count_runs(&averages); run++)
        averages.of[run] = m->levels.of[run] / (double)m->kernels;
    level_change shift = {measure_shift(&averages), m->shift_at_best / (double)m->kernels};
    free_by_run(&averages);
    return shift;
}
