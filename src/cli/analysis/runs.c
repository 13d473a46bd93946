#include "runs.h"

#include "statistics.h"

/* What a process compiled. */
typedef struct job {
    uint64_t signature; /* of its kernels' names and sizes, in any order */
    size_t named;       /* how many kernels */
    size_t kind;        /* which of the distinct jobs it is; NONE if its run has a name */
    bool on_this_side;
} job;

/* The processes that did the same job. */
typedef struct job_kind {
    size_t repeats; /* how many they are */
    size_t dealt;   /* how many have been given a run */
} job_kind;

/* By process. Filters do not change what a process compiled, so all of its kernels count. */
static job *find_jobs(const selection *input, int side) {
    job *jobs = allocate(input->book->processes.count, sizeof *jobs);
    for (size_t i = 0; i < input->all.kernels.count; i++) {
        const kernel *k = &input->all.kernels.at[i];
        job *j = &jobs[k->process];
        j->on_this_side = process_of(input, k)->side == side;
        if (k->name) {
            j->named++;
            j->signature += mix(k->lineage, (uint64_t)k->size);
        }
    }
    return jobs;
}

static void number_named_runs(const logbook *book, const job *jobs, run_plan *plan) {
    dictionary names = {0};
    for (size_t i = 0; i < book->processes.count; i++) {
        const char *run = book->processes.at[i].run;
        plan->run_of[i] = NONE;
        if (jobs[i].on_this_side && run)
            plan->run_of[i] = number_of(&names, KEY((uintptr_t)run));
    }
    plan->runs = names.keys.count;
    free_dictionary(&names);
}

/* ---- Runs with no name ---- */

/* Gives each job its kind, and returns how many kinds there are. */
static size_t sort_into_kinds(const logbook *book, job *jobs, job_kind *kinds) {
    dictionary numbers = {0};
    for (size_t i = 0; i < book->processes.count; i++) {
        const process *p = &book->processes.at[i];
        jobs[i].kind = NONE;
        if (!jobs[i].on_this_side || p->run)
            continue;
        jobs[i].kind = number_of(&numbers, KEY(jobs[i].signature, (uintptr_t)p->program));
        kinds[jobs[i].kind].repeats++;
    }
    size_t count = numbers.keys.count;
    free_dictionary(&numbers);
    return count;
}

/* How often most kernels were compiled. Each distinct kernel has one vote, so files that look alike
 * do not change it, nor does a process that lost a record. Processes with no named kernel give no
 * evidence of being repeats. */
static size_t usual_repeats(const kernel_set *all, const job *jobs, const job_kind *kinds) {
    dictionary voters = {0};
    series votes = {0};
    for (size_t i = 0; i < all->kernels.count; i++) {
        const kernel *k = &all->kernels.at[i];
        size_t kind = jobs[k->process].kind;
        if (!k->name || kind == NONE)
            continue;
        size_t voter = number_of(&voters, KEY(k->lineage, (uint64_t)k->size));
        if (voter >= votes.count)
            PUSH(votes, 0);
        votes.at[voter] = fmax(votes.at[voter], (double)kinds[kind].repeats);
    }
    size_t repeats = votes.count ? (size_t)percentile(votes.at, votes.count, 50) : 1;
    free(votes.at);
    free_dictionary(&voters);
    return repeats;
}

/* Adds `runs` runs to the plan, and gives each an equal share of each kind of job, in the order of
 * the log. What is left over gets no run. */
static void deal_jobs(const logbook *book, const job *jobs, job_kind *kinds, size_t runs,
                      run_plan *plan) {
    for (size_t i = 0; i < book->processes.count; i++) {
        if (jobs[i].kind == NONE)
            continue;
        job_kind *kind = &kinds[jobs[i].kind];
        size_t share = kind->repeats / runs;
        if (share && kind->dealt < share * runs) {
            plan->run_of[i] = plan->runs + kind->dealt / share;
            kind->dealt++;
        }
    }
    plan->runs += runs;
}

static void infer_runs(const selection *input, job *jobs, run_plan *plan) {
    job_kind *kinds = allocate(input->book->processes.count, sizeof *kinds);
    if (sort_into_kinds(input->book, jobs, kinds))
        deal_jobs(input->book, jobs, kinds, usual_repeats(&input->all, jobs, kinds), plan);
    free(kinds);
}

/* ---- Runs that died early ---- */

/* By run, with those that are folded. The caller frees them. */
static double *count_kernels(const logbook *book, const job *jobs, const run_plan *plan) {
    double *kernels = allocate(plan->runs, sizeof *kernels);
    for (size_t i = 0; i < book->processes.count; i++)
        if (plan->run_of[i] != NONE)
            kernels[plan->run_of[i]] += (double)jobs[i].named;
    for (const record *r = book->records.at; r < book->records.at + book->records.count; r++)
        if (r->folded && plan->run_of[r->process] != NONE)
            kernels[plan->run_of[r->process]] += (double)r->folded;
    return kernels;
}

/* Only kernels that every run has are compared, so a run that died early would leave few. */
static void drop_partial_runs(const logbook *book, const job *jobs, run_plan *plan) {
    double *kernels = count_kernels(book, jobs, plan);
    double usual = median_of_copy(kernels, plan->runs);
    size_t *new_number = allocate(plan->runs, sizeof *new_number);
    size_t kept = 0;
    for (size_t run = 0; run < plan->runs; run++)
        new_number[run] = kernels[run] >= 0.9 * usual ? kept++ : NONE;
    for (size_t i = 0; i < book->processes.count; i++)
        if (plan->run_of[i] != NONE)
            plan->run_of[i] = new_number[plan->run_of[i]];
    plan->runs = kept;
    free(new_number);
    free(kernels);
}

run_plan plan_runs(const selection *input, int side) {
    const logbook *book = input->book;
    run_plan plan = {.run_of = allocate(book->processes.count, sizeof *plan.run_of),
                     .is_exact = is_exact_clock(book->clock.name)};
    job *jobs = find_jobs(input, side);
    number_named_runs(book, jobs, &plan);
    infer_runs(input, jobs, &plan);
    drop_partial_runs(book, jobs, &plan);
    for (size_t i = 0; i < book->processes.count; i++)
        plan.left_out += jobs[i].on_this_side && plan.run_of[i] == NONE;
    free(jobs);
    return plan;
}
