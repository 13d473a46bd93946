#include "amounts.h"

#include "numbers.h"
#include "text.h"

/* 0 for a word that is no unit of time. */
static uint64_t nanoseconds_in(const char *unit) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t ns = 1;
    for (size_t i = 0; i < TKS_COUNT_OF(units); i++, ns *= 1000)
        if (!strcmp(units[i], unit))
            return ns;
    return 0;
}

bool tks_parse_amount(const char *text, tks_amount *amount) {
    const char *at = text;
    uint64_t whole = tks_parse_number(&at);
    *amount = (tks_amount){whole, *at != 0};
    if (at == text || !*at)
        return at != text;

    const char *fraction = *at == '.' ? at + 1 : at;
    const char *unit = fraction + strspn(fraction, "0123456789");
    uint64_t step = nanoseconds_in(unit);
    if (!step || whole > INT64_MAX / step)
        return false;
    amount->value = whole * step;
    for (; fraction < unit; fraction++) {
        step /= 10;
        amount->value += (uint64_t)(*fraction - '0') * step;
    }
    return true;
}

uint64_t tks_parse_bytes(const char *text) {
    const char *units = "KMG";
    uint64_t number = tks_parse_number(&text);
    const char *unit = *text ? strchr(units, *text) : NULL;
    unsigned shift = 0;
    if (unit) {
        shift = 10 * (unsigned)(unit - units + 1);
        text++;
    }
    return *text || number > (uint64_t)INT64_MAX >> shift ? 0 : number << shift;
}
