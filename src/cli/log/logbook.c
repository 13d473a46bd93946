#include "logbook.h"

void free_logbook(logbook *book) {
    free(book->records.at);
    free(book->timers.at);
    free(book->paths.at);
    free(book->counters.at);
    free(book->processes.at);
    free(book->packed.at);
    free_dictionary(&book->names);
    free_dictionary(&book->timer_numbers);
    free_dictionary(&book->path_numbers);
    free_dictionary(&book->counter_numbers);
    free_dictionary(&book->process_numbers);
    *book = (logbook){0};
}
