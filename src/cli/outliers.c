/* tickslot outliers: the slow kernels, and the pass to blame in each. */
#include "commands.h"
#include "growth.h"

typedef struct outlier {
    sample of;
    uint64_t score;    /* its excess or, without --by, its time */
    uint64_t usual_ns; /* for its size or, without --by, the median kernel's */
    size_t timer;      /* the one with most of that score; NONE for unaccounted time */
    figures pass;
    uint64_t pass_score, pass_usual_ns;
    bool too_short;
} outlier;

typedef LIST(outlier) outlier_list;

/* ---- Finding ---- */

/* Without curves nothing is usual, so all of a pass's time counts. */
static void weigh_pass(outlier *o, const tally *one, size_t index, const curve *curves) {
    uint64_t rest = unaccounted_ns(one);
    figures f =
        index == NONE ? (figures){.total_ns = rest, .self_ns = rest} : one->timers.of[index];
    const curve *c = curves ? &curves[slot_of(one->book, index)] : &(curve){.tolerance = 1};
    double usual = usual_ns(c, o->of.kernel->size), self = (double)f.self_ns;
    uint64_t excess = self > usual * c->tolerance ? rounded(self - usual) : 0;
    o->score = plus(o->score, excess);
    o->usual_ns = plus(o->usual_ns, rounded(usual));
    if (excess <= o->pass_score)
        return;
    o->timer = index;
    o->pass = f;
    o->pass_score = excess;
    o->pass_usual_ns = rounded(usual);
    o->too_short = index != NONE && is_too_short(one, index);
}

static outlier weigh(const sample *s, const tally *one, const curve *curves) {
    outlier o = {{s->kernel, .ns = s->ns}, .timer = NONE};
    for (size_t i = 0; i < one->timers.present.count; i++)
        if (one->book->timers.at[one->timers.present.at[i]].chosen)
            weigh_pass(&o, one, one->timers.present.at[i], curves);
    if (!one->book->chosen->timers.count)
        weigh_pass(&o, one, NONE, curves);
    return o;
}

/* One small pass that stumbled does not make a kernel slow. */
static bool is_slow_for_size(const outlier *o) {
    return o->score > o->of.ns / 10 && o->of.ns > o->usual_ns;
}

static void weigh_all(outlier_list *found, const logbook *book, const sample_list *samples,
                      const curve *curves) {
    tally one = new_tally(book, FLAT_ONLY), spare = new_tally(book, FLAT_ONLY);
    for (size_t i = 0; i < samples->count; i++) {
        tally_sample(&one, &spare, &samples->at[i]);
        outlier o = weigh(&samples->at[i], &one, curves);
        if (!curves || is_slow_for_size(&o))
            PUSH(*found, o);
    }
    free_tally(&one);
    free_tally(&spare);
}

static void find_slowest(outlier_list *found, const logbook *book, const section *s) {
    sample_list samples = take_samples(book, s);
    series times = {0};
    for (size_t i = 0; i < samples.count; i++)
        PUSH(times, (double)samples.at[i].ns);
    uint64_t middle = rounded(median(times.at, times.count));
    size_t first = found->count;
    weigh_all(found, book, &samples, NULL);
    for (size_t i = first; i < found->count; i++) {
        found->at[i].score = found->at[i].of.ns;
        found->at[i].usual_ns = middle;
    }
    free(times.at);
    free(samples.at);
}

static void find_slow_for_size(outlier_list *found, const size_study *study) {
    curve *curves = allocate(study->slots, sizeof *curves);
    for (size_t i = 0; i < study->slots; i++)
        curves[i] = fit_curve(&study->points[i], study->sized.count);
    weigh_all(found, study->book, &study->sized, curves);
    for (size_t i = 0; i < study->slots; i++)
        free(curves[i].knots.at);
    free(curves);
}

static int by_score(const void *left, const void *right) {
    const outlier *a = left, *b = right;
    return a->score != b->score ? ORDER(b->score, a->score) : slowest_first(&a->of, &b->of);
}

/* ---- Text ---- */

static void add_ratio(grid *g, uint64_t ns, uint64_t usual) {
    double ratio = (double)ns / fmax((double)usual, 1);
    if (usual)
        add_cell(g, PLAIN, "%.*fx", ratio < 100, ratio);
    else
        add_cell(g, PLAIN, "rare");
}

static void print_rows(const logbook *book, const outlier_list *found) {
    bool by_size = book->chosen->by, any_first = false, any_too_short = false;
    size_t count = rows_to_print(book->chosen, found->count, 10);
    grid g = new_grid(by_size ? "Excess|Time|Size|Place|Pass time|x usual|<Pass|<Kernel"
                              : "Time|x median|Place|Pass time|Pass %|<Pass|<Kernel");
    for (size_t i = 0; i < count; i++) {
        const outlier *o = &found->at[i];
        const kernel *k = o->of.kernel;
        add_cell(&g, BOLD, "%s", duration(o->score).text);
        if (by_size) {
            add_duration(&g, o->of.ns);
            add_cell(&g, PLAIN, "%s", grouped((uint64_t)k->size).text);
        } else {
            add_ratio(&g, o->of.ns, o->usual_ns);
        }
        add_cell(&g, PLAIN, "%s", k->place == 1 ? "first" : grouped(k->place).text);
        add_duration(&g, o->pass.self_ns);
        if (by_size)
            add_ratio(&g, o->pass.self_ns, o->pass_usual_ns);
        else
            add_cell(&g, PLAIN, "%s", percent(o->pass.self_ns, o->of.ns).text);
        add_cell(&g, PLAIN, "%s%s", timer_label(book, o->timer), o->too_short ? " ~" : "");
        add_kernel_cell(&g, k);
        any_first |= k->place == 1;
        any_too_short |= o->too_short;
    }
    print_grid(&g);
    if (count < found->count)
        say(FAINT, "And %s more; see --top.", grouped(found->count - count).text);
    if (any_too_short)
        explain_too_short();
    if (any_first)
        say(FAINT, "The first kernel of a process may pay for one-off set-up: try another order.");
}

static void print_slowest(const logbook *book, const outlier_list *found) {
    if (!found->count) {
        say(PLAIN, "No kernel has a name. TIME_KERNEL or dumpAllTimers gives one.");
        return;
    }
    say(BOLD, "The slowest of %s; the median took %s", counted(found->count, "kernel").text,
        duration(found->at->usual_ns).text);
    print_rows(book, found);
}

static void print_slow_for_size(const size_study *study, const outlier_list *found) {
    if (study->counter)
        say(BOLD, "Slow for their size (%s): %s of %s", study->counter,
            found->count ? grouped(found->count).text : "none",
            counted(study->sized.count, "kernel").text);
    if (found->count)
        print_rows(study->book, found);
    if (study->counter && study->sized.count < FIT_KERNELS)
        say(PLAIN, "With fewer than %d kernels, what is usual is only a guess.", FIT_KERNELS);
    print_study_notes(study);
}

/* ---- JSON ---- */

static void write_rows(json_writer *out, const logbook *book, const outlier_list *found) {
    begin_array(out, "rows");
    for (size_t i = 0; i < rows_to_print(book->chosen, found->count, 0); i++) {
        const outlier *o = &found->at[i];
        begin_object(out, NULL);
        write_kernel_name(out, book, o->of.kernel);
        write_uint(out, "total_ns", o->of.ns);
        write_uint(out, "usual_ns", o->usual_ns);
        if (book->chosen->by) {
            write_int(out, "size", o->of.kernel->size);
            write_uint(out, "excess_ns", o->score);
            write_uint(out, "usual_self_ns", o->pass_usual_ns);
        }
        write_timer_name(out, book, o->timer);
        write_uint(out, "calls", o->pass.calls);
        write_uint(out, "self_ns", o->pass.self_ns);
        write_bool(out, "too_short", o->too_short);
        end_object(out);
    }
    end_array(out);
}

static void write_outliers(const logbook *book) {
    json_writer out = {.to = stdout};
    outlier_list found = {0};
    begin_object(&out, NULL);
    begin_array(&out, "tables");
    for (size_t i = 0; i < book->sections.count && !book->sections.at[i].apart; i++) {
        const section *s = &book->sections.at[i];
        begin_object(&out, NULL);
        write_table_name(&out, s->table);
        if (book->chosen->by) {
            size_study study = study_sizes(book, s);
            find_slow_for_size(&found, &study);
            write_study(&out, &study);
            free_study(&study);
        } else {
            find_slowest(&found, book, s);
        }
        end_object(&out);
    }
    end_array(&out);
    SORT(found, by_score);
    write_rows(&out, book, &found);
    end_object(&out);
    free(found.at);
}

static void print_section(const logbook *book, const section *s) {
    outlier_list found = {0};
    introduce_section(book, s);
    if (book->chosen->by) {
        size_study study = study_sizes(book, s);
        find_slow_for_size(&found, &study);
        SORT(found, by_score);
        print_slow_for_size(&study, &found);
        free_study(&study);
    } else {
        find_slowest(&found, book, s);
        SORT(found, by_score);
        print_slowest(book, &found);
    }
    free(found.at);
}

int print_outliers(const logbook *book) {
    if (book->chosen->json) {
        write_outliers(book);
        return 0;
    }
    for (size_t i = 0; i < book->sections.count && !book->sections.at[i].apart; i++)
        print_section(book, &book->sections.at[i]);
    mention_spawners(book);
    return 0;
}
