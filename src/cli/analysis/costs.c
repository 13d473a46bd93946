#include "costs.h"

#include "../base/names.h"
#include "samples.h"

/* ---- Subjects ---- */

subject_book new_subject_book(const selection *input) {
    return (subject_book){.input = input, .names.rules = input->renames};
}

size_t most_subjects(const selection *input) {
    return 2 * input->book->costs.count;
}

static size_t find_subject(subject_book *book, cost_kind kind, const char *name, const char *file);

static size_t find_set(subject_book *book, cost_kind kind, const char *name) {
    if (kind != TEMPLATE_COST && kind != FUNCTION_COST)
        return NONE;
    tks_text_clear(&book->set_name);
    append_set_name(&book->set_name, kind == FUNCTION_COST ? qualified_name_in(name)
                                                           : (name_part){name, strchr(name, '\0')});
    return find_subject(book, kind == TEMPLATE_COST ? TEMPLATE_SET_COST : FUNCTION_SET_COST,
                        intern(&book->set_names, string_of(&book->set_name)), NULL);
}

/* The names must be interned. */
static size_t find_subject(subject_book *book, cost_kind kind, const char *name, const char *file) {
    size_t number = number_of(&book->subject_numbers, KEY(kind, (uintptr_t)name, (uintptr_t)file));
    if (number == book->subjects.count) {
        PUSH(book->subjects, (subject){.kind = kind, .name = name, .file = file});
        size_t set = find_set(book, kind, name);
        book->subjects.at[number].set = set;
    }
    return number;
}

static size_t find_chain(subject_book *book, size_t includer, size_t header) {
    size_t number = number_of(&book->chain_numbers, KEY(includer, header));
    if (number == book->chains.count)
        PUSH(book->chains, (chain){includer, header});
    return number;
}

/* ---- Charges ---- */

typedef LIST(charge) open_spans;

static void open_charge(subject_book *book, charge one) {
    if (!book->subjects.at[one.subject].open++)
        PUSH(book->charges, one);
}

static void close_down_to(subject_book *book, open_spans *open, size_t depth) {
    while (open->count > depth) {
        subject *ended = &book->subjects.at[open->at[--open->count].subject];
        ended->open--;
        if (ended->set != NONE)
            book->subjects.at[ended->set].open--;
    }
}

static void take_span(subject_book *book, open_spans *open, const cost_span *each,
                      const kernel *k) {
    close_down_to(book, open, each->depth);
    const char *file = each->kind == FUNCTION_COST ? k->name : NULL;
    size_t found = find_subject(book, each->kind, renamed(&book->names, each->name), file);
    charge one = {found, NONE, each->ns, each->part_ns};
    if (each->kind == HEADER_COST)
        one.chain = find_chain(book, open->count ? open->at[open->count - 1].chain : NONE, found);
    PUSH(*open, one);
    open_charge(book, one);
    one.subject = book->subjects.at[found].set;
    if (one.subject != NONE)
        open_charge(book, one);
}

void list_charges(subject_book *book, const kernel *k) {
    const logbook *log = book->input->book;
    open_spans open[LOGGED_COST_KINDS] = {0};
    book->charges.count = 0;
    for (size_t i = k->first; i != NONE; i = book->input->all.next_record[i]) {
        const record *r = &log->records.at[i];
        for (size_t at = r->first_cost; at < (size_t)r->first_cost + r->cost_count; at++)
            take_span(book, &open[log->costs.at[at].kind], &log->costs.at[at], k);
    }
    for (size_t kind = 0; kind < LOGGED_COST_KINDS; kind++) {
        close_down_to(book, &open[kind], 0);
        free(open[kind].at);
    }
}

/* ---- The overview ---- */

static void add_charge(cost_rows *sums, size_t index, const charge *one) {
    while (sums->count <= index)
        PUSH(*sums, (cost_row){.chain = NONE});
    cost_row *sum = &sums->at[index];
    sum->ns = plus(sum->ns, one->ns);
    sum->part_ns = plus(sum->part_ns, one->part_ns);
    sum->times++;
}

static void add_files(subject_book *book, const section *s, cost_rows *by_subject,
                      cost_rows *by_chain) {
    sample_set files = take_samples(book->input, s);
    for (size_t i = 0; i < files.fastest.count; i++) {
        list_charges(book, files.fastest.at[i].kernel);
        for (size_t at = 0; at < book->charges.count; at++) {
            const charge *one = &book->charges.at[at];
            add_charge(by_subject, one->subject, one);
            if (one->chain != NONE)
                add_charge(by_chain, one->chain, one);
        }
    }
    free_samples(&files);
}

static int costliest_first(const void *left, const void *right) {
    const cost_row *a = left, *b = right;
    if (a->ns != b->ns)
        return ORDER(b->ns, a->ns);
    return a->subject != b->subject ? ORDER(a->subject, b->subject) : ORDER(a->chain, b->chain);
}

/* NONE for a source file. */
static size_t includer_of(const subject_book *book, size_t way) {
    size_t includer = book->chains.at[way].includer;
    return includer == NONE ? NONE : book->chains.at[includer].header;
}

static int by_header_then_cost(const void *left, const void *right) {
    const cost_row *a = left, *b = right;
    return a->subject != b->subject ? ORDER(a->subject, b->subject) : costliest_first(a, b);
}

/* The chains come costliest first, and keep that order within each includer's range. */
static void gather_includers(overview *result, cost_rows *chains) {
    const subject_book *book = &result->book;
    dictionary numbers = {0};
    index_list includer_at = {0};
    for (size_t i = 0; i < chains->count; i++) {
        const cost_row *way = &chains->at[i];
        size_t number =
            number_of(&numbers, KEY((uintptr_t)way->subject, includer_of(book, way->chain)));
        if (number == result->includers.count)
            PUSH(result->includers, (cost_row){.subject = way->subject, .chain = way->chain});
        cost_row *sum = &result->includers.at[number];
        sum->ns = plus(sum->ns, way->ns);
        sum->times += way->times;
        sum->chains.count++;
        PUSH(includer_at, number);
    }
    RESERVE(result->chains, chains->count);
    for (size_t i = 0; i < result->includers.count; i++) {
        result->chains.count += result->includers.at[i].chains.count;
        result->includers.at[i].chains.first = result->chains.count;
    }
    for (size_t i = chains->count; i--;)
        result->chains.at[--result->includers.at[includer_at.at[i]].chains.first] = chains->at[i];
    free(includer_at.at);
    free_dictionary(&numbers);
}

static void deal_chains(overview *result, cost_rows *by_chain, cost_rows *by_subject) {
    const subject_book *book = &result->book;
    size_t kept = 0;
    for (size_t i = 0; i < by_chain->count; i++) {
        cost_row way = by_chain->at[i];
        way.subject = &book->subjects.at[book->chains.at[i].header];
        way.chain = i;
        if (way.times)
            by_chain->at[kept++] = way;
    }
    by_chain->count = kept;
    SORT(*by_chain, costliest_first);
    gather_includers(result, by_chain);
    SORT(result->includers, by_header_then_cost);
    for (size_t i = 0; i < result->includers.count; i++) {
        const cost_row *includer = &result->includers.at[i];
        cost_row *header = &by_subject->at[includer->subject - book->subjects.at];
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each subject has a row */
        if (!header->includers.count++) {
            header->includers.first = i;
            header->is_part_of_another = includer->ns >= header->ns - header->ns / 10;
        }
        header->chains.count += includer->chains.count;
        header->is_part_of_another &= includer_of(book, includer->chain) != NONE;
    }
}

/* A function that was compiled once, and is no template, is no set. */
static bool is_worth_a_row(const cost_row *row) {
    return row->subject->kind != FUNCTION_SET_COST || row->times > 1 ||
           strstr(row->subject->name, "<$>");
}

overview take_overview(const selection *input) {
    overview result = {.book = new_subject_book(input)};
    cost_rows by_subject = {0}, by_chain = {0};
    for (size_t i = 0; input->book->costs.count && i < input->sections.count; i++)
        add_files(&result.book, &input->sections.at[i], &by_subject, &by_chain);
    deal_chains(&result, &by_chain, &by_subject);
    for (size_t i = 0; i < by_subject.count; i++) {
        cost_row *row = &by_subject.at[i];
        row->subject = &result.book.subjects.at[i];
        if (is_worth_a_row(row))
            PUSH(result.of_kind[row->subject->kind], *row);
    }
    for (size_t kind = 0; kind < COST_KINDS; kind++)
        SORT(result.of_kind[kind], costliest_first);
    free(by_subject.at);
    free(by_chain.at);
    return result;
}
