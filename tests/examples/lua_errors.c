/* Real Lua errors, thrown through the timed functions of examples/lua, on a clock that only the
 * scripts move. */
#include "timers.h"

#include "../../examples/lua/host.h"
#include "../run_suite.h"

#include <lauxlib.h>
#include <string.h>

static uint64_t now;

static uint64_t read_clock(void) {
    return now;
}

static int tick(lua_State *lua) {
    now += (uint64_t)luaL_checkinteger(lua, 1);
    return 0;
}

/* In `script`, fail(n) raises an error under the timer B after n ticks. All of it runs under A. */
static const struct {
    bool unwind;
    const char *script;
    const char *result; /* calls/total/self, then faults */
} cases[] = {
    {true, "pcall(fail, 2) tick(4)", "A 1/6/4 B 1/2/2"},
    {false, "pcall(fail, 2) tick(4)", "A 1/6/0 B 1/6/6 abandoned 1"},
    {true, "xpcall(fail, function() tick(1) end, 2) tick(4)", "A 1/7/4 B 1/3/3"},
    {true, "for i = 1, 1000 do pcall(fail, 2) tick(1) end", "A 1/3000/1000 B 1000/2000/2000"},
    {false, "for i = 1, 1000 do pcall(fail, 2) end", "A 1/2000/0 B 1000/2000/2000 abandoned 1000"},
    {true, "pcall(phase, 'B', function() tick(1) phase('C', fail, 2) end) tick(4)",
     "A 1/7/4 B 2/3/3 C 1/2/0"},
    {true, "pcall(phase, 'C', function() pcall(fail, 1) tick(2) error() end) tick(4)",
     "A 1/7/4 C 1/3/2 B 1/1/1"},
    {true, "assert(not pcall(assemble, {1, -1})) tick(4)", "A 1/4/4 Assemble 1/0/0"},
    {false, "pcall(assemble, {1, -1}) tick(4)", "A 1/4/0 Assemble 1/4/4 abandoned 1"},
    {true, "coroutine.resume(coroutine.create(fail), 2) tick(4)", "A 1/6/4 B 1/2/2"},
    {true, "pcall(coroutine.wrap(fail), 2) tick(4)", "A 1/6/4 B 1/2/2"},
    {true, "coroutine.wrap(function() pcall(fail, 2) tick(4) end)()", "A 1/6/4 B 1/2/2"},
    /* The pcall begins outside C and catches inside it, and C must go on. */
    {true,
     "local co = coroutine.wrap(function() pcall(function() fail(coroutine.yield()) end) tick(4) "
     "end) co() phase('C', function() co(2) tick(8) end)",
     "A 1/14/0 C 1/14/12 B 1/2/2"},
};

static const tks_profile *run(bool unwind, const char *script) {
    tks_set_clock(read_clock, 1000000000);
    lua_State *lua = new_host(unwind);
    lua_register(lua, "tick", tick);
    const char *program = lua_pushfstring(lua,
                                          "function fail(n) phase('B', function() tick(n) error() "
                                          "end) end phase('A', function() %s end)",
                                          script);
    ck_assert_msg(!luaL_dostring(lua, program), "%s", lua_tostring(lua, -1));
    lua_close(lua);
    const tks_profile *profile;
    ck_assert_int_eq(getCompileTimeProfile(&profile, false), TKS_OK);
    return profile;
}

/* Each of the profile's timers and faults is in the result, and nothing else is. */
START_TEST(an_error_loses_no_tick) {
    const tks_profile *profile = run(cases[_i].unwind, cases[_i].script);
    size_t length = 0;
    for (size_t i = 0; i < profile->entry_count + profile->fault_count; i++) {
        char part[100];
        if (i < profile->entry_count) {
            const tks_entry *entry = &profile->entries[i];
            length +=
                (size_t)snprintf(part, sizeof part, "%s %d/%d/%d", entry->label, (int)entry->calls,
                                 (int)entry->total_ns, (int)entry->self_ns) +
                1;
        } else {
            const tks_count *fault = &profile->faults[i - profile->entry_count];
            length +=
                (size_t)snprintf(part, sizeof part, "%s %d", fault->id, (int)fault->value) + 1;
        }
        ck_assert_msg(strstr(cases[_i].result, part), "%s is not in %s", part, cases[_i].result);
    }
    ck_assert_uint_eq(length, strlen(cases[_i].result) + 1);
    tks_free_profile(profile);
    tks_release();
}
END_TEST

int main(void) {
    Suite *suite = suite_create("Lua");
    TCase *errors = tcase_create("errors");
    tcase_add_loop_test(errors, an_error_loses_no_tick, 0, sizeof cases / sizeof *cases);
    tcase_set_timeout(errors, 60);
    suite_add_tcase(suite, errors);
    return run_suite(suite);
}
