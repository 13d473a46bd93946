#include "strict_json.h"

TEST(a_record_has_the_documented_keys) {
    tks_set("TICKSLOT_LOG", "log");
    tks_set("TICKSLOT_RUN", "nightly");
    beginKernel("file");
    tick(7);
    {
        TIME_KERNEL("f");
        tick(5);
        TIME_SCOPE(A);
        tick(76);
        SPEND(B, 24);
        ADD_COUNTER(N, -3);
        stopTimer(TIMER_C);
    }
    tks_release();
    const char *text = read_file("log");
    const char *start = format("{\"v\":1,\"kernel\":\"f\",\"pid\":%d,\"ppid\":%d,\"process\":\"",
                               (int)getpid(), (int)getppid());
    ck_assert(!strncmp(text, start, strlen(start)));
    HAS(text, "\"run\":\"nightly\",\"table\":\"timers\",\"thread\":");
    HAS(text, "\"outer\":\"file\",\"outer_seq\":1,\"seq\":2,\"start_ns\":1007,\"wall_ns\":105,"
              "\"scope_ps\":0,\"peak_kib\":");
    HAS(text, "\"timers\":[{\"id\":\"A\",\"label\":\"Alpha\",\"calls\":1,\"total_ns\":100,"
              "\"self_ns\":76},{\"id\":\"B\",\"label\":\"Beta\",\"calls\":1,\"total_ns\":24,"
              "\"self_ns\":24}],\"tree\":[[-1,0,1,76,0],[0,1,1,24,0]],\"counters\":{\"N\":-3},"
              "\"counter_labels\":{\"N\":\"Nodes\"},\"faults\":{\"unmatched\":1}}\n");
    HAS(text, "\"seq\":1,\"start_ns\":1000,\"wall_ns\":7,\"unfinished\":true,");
    json_object *log = read_log("log");
    EQUAL(LENGTH(log), 2);
    SAME(TEXT(ITEM(log, 0), "program"), "all");
    ck_assert(NUMBER(ITEM(log, 0), "peak_kib") > 0 && *TEXT(ITEM(log, 0), "host"));
    json_object_put(log);
}

TEST(any_name_is_read_back_and_only_a_record_begins_as_one_does) {
    tks_set("TICKSLOT_LOG", "log");
    tks_set("TICKSLOT_RUN", ODD_NAME);
    const char *names[] = {ODD_NAME, "", repeat('n', 65536)};
    for (int i = 0; i < COUNT_OF(names); i++) {
        TIME_KERNEL(names[i]);
        TIME_SCOPE_ID(createNewTimer(ODD_NAME));
        ADD_COUNTER(v, 1);
    }
    json_object *log = read_log("log");
    SAME(TEXT(ITEM(log, 0), "run"), ODD_NAME_AS_READ);
    for (int i = 0; i < COUNT_OF(names); i++)
        ck_assert(!strcmp(TEXT(ITEM(log, i), "kernel"), i ? names[i] : ODD_NAME_AS_READ));
    EQUAL(sum_of(log, ODD_NAME_AS_READ, "calls"), 3);
    EQUAL(count_of(read_file("log"), "{\"v\":"), 3);
    SAME(faults(), "");
    json_object_put(log);
}

TEST(a_log_is_appended_to_and_takes_every_table) {
    write_file("log", "{\"v\":1,\"timers\":[]}\n");
    tks_set("TICKSLOT_LOG", "log");
    tks_table *stack = tks_new_table("functions");
    tks_start(stack, tks_new_timer(stack, "f"));
    tick(4);
    tks_release();
    json_object *log = read_log("log");
    EQUAL(LENGTH(log), 2);
    SAME(TEXT(ITEM(log, 1), "table"), "functions");
    HAS(read_file("log"), "\"kernel\":null");
    EQUAL(sum_of(log, "f", "total_ns"), 4);
    json_object_put(log);
}

TEST(the_processs_totals_are_the_sum_of_its_records) {
    tks_set("TICKSLOT_LOG", "log");
    tks_set("TICKSLOT_FOCUS", "none");
    for (int i = 1; i <= 100; i++) {
        TIME_SCOPE(A);
        tick(i);
        TIME_KERNEL("k");
        SPEND(A, 1);
    }
    SAME(profile_of(TKS_TABLE, TKS_PROCESS), "- 5150: A 200/5150/5150");
    tks_release();
    json_object *log = read_log("log");
    EQUAL(sum_of(log, "Alpha", "calls"), 200);
    EQUAL(sum_of(log, "Alpha", "total_ns"), 5150);
    json_object_put(log);
}
