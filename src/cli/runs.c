/* Processes with the same `run` are one run. Without one, processes are repeats of each other only
 * if they compile the same kernels, so the hundred different processes of one make are one run. */
#include "runs.h"

#include "statistics.h"

/* What a process compiled. */
typedef struct job {
    uint64_t signature; /* of its kernels' names and sizes, in any order */
    size_t named;
    size_t kind; /* which of the distinct jobs it is */
    bool present;
} job;

/* The processes that did the same job. */
typedef struct job_kind {
    size_t repeats, dealt;
} job_kind;

/* Filters do not change what a process compiled, so all of its kernels count. */
static job *find_jobs(const logbook *book, int side) {
    job *jobs = allocate(book->processes.count, sizeof *jobs);
    for (size_t i = 0; i < book->kernels.count; i++) {
        const kernel *k = &book->kernels.at[i];
        job *j = &jobs[k->process];
        j->present = book->processes.at[k->process].side == side;
        j->named += k->name != NULL;
        j->signature += k->name ? mix(k->lineage, (uint64_t)k->size) : 0;
    }
    return jobs;
}

/* How often most kernels were compiled. Each distinct kernel has one vote, so files that look alike
 * do not change it, nor does a process that lost a record. Processes with no named kernel give no
 * evidence of being repeats. */
static size_t usual_repeats(const logbook *book, const job *jobs, const job_kind *kinds) {
    dictionary voters = {0};
    series votes = {0};
    for (size_t i = 0; i < book->kernels.count; i++) {
        const kernel *k = &book->kernels.at[i];
        if (!k->name || jobs[k->process].kind == NONE)
            continue;
        size_t voter = number_of(&voters, KEY(k->lineage, (uint64_t)k->size));
        if (voter >= votes.count)
            PUSH(votes, 0);
        votes.at[voter] = fmax(votes.at[voter], (double)kinds[jobs[k->process].kind].repeats);
    }
    size_t repeats = votes.count ? (size_t)percentile(votes.at, votes.count, 50) : 1;
    free(votes.at);
    free_dictionary(&voters);
    return repeats;
}

static void infer_runs(const logbook *book, job *jobs, run_plan *plan) {
    dictionary numbers = {0};
    job_kind *kinds = allocate(book->processes.count, sizeof *kinds);
    for (size_t i = 0; i < book->processes.count; i++) {
        const process *p = &book->processes.at[i];
        jobs[i].kind = NONE;
        if (!jobs[i].present || p->run)
            continue;
        jobs[i].kind = number_of(&numbers, KEY(jobs[i].signature, (uintptr_t)p->program));
        kinds[jobs[i].kind].repeats++;
    }
    size_t runs = numbers.keys.count ? usual_repeats(book, jobs, kinds) : 0;
    for (size_t i = 0; runs && i < book->processes.count; i++) {
        if (jobs[i].kind == NONE)
            continue;
        job_kind *kind = &kinds[jobs[i].kind];
        size_t each = kind->repeats / runs;
        if (each && kind->dealt < each * runs)
            plan->run_of[i] = plan->runs + kind->dealt++ / each;
    }
    plan->runs += runs;
    free(kinds);
    free_dictionary(&numbers);
}

/* Only kernels that every run has are compared, so a run that died early would leave few. */
static void drop_partial_runs(const logbook *book, const job *jobs, run_plan *plan) {
    double *kernels = allocate(plan->runs, sizeof *kernels),
           *sorted = allocate(plan->runs, sizeof *sorted);
    size_t *renumbered = allocate(plan->runs, sizeof *renumbered), kept = 0;
    for (size_t i = 0; i < book->processes.count; i++)
        if (plan->run_of[i] != NONE)
            sorted[plan->run_of[i]] = kernels[plan->run_of[i]] += (double)jobs[i].named;
    double usual = median(sorted, plan->runs);
    for (size_t run = 0; run < plan->runs; run++)
        renumbered[run] = kernels[run] >= 0.9 * usual ? kept++ : NONE;
    for (size_t i = 0; i < book->processes.count; i++) {
        if (plan->run_of[i] != NONE)
            plan->run_of[i] = renumbered[plan->run_of[i]];
        plan->left_out += jobs[i].present && plan->run_of[i] == NONE;
    }
    plan->runs = kept;
    free(renumbered);
    free(sorted);
    free(kernels);
}

run_plan plan_runs(const logbook *book, int side) {
    run_plan plan = {.run_of = allocate(book->processes.count, sizeof *plan.run_of)};
    job *jobs = find_jobs(book, side);
    dictionary names = {0};
    for (size_t i = 0; i < book->processes.count; i++) {
        const char *run = book->processes.at[i].run;
        plan.run_of[i] = jobs[i].present && run ? number_of(&names, KEY((uintptr_t)run)) : NONE;
    }
    plan.runs = names.keys.count;
    free_dictionary(&names);
    infer_runs(book, jobs, &plan);
    drop_partial_runs(book, jobs, &plan);
    free(jobs);
    return plan;
}
