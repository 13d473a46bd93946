#include "process.h"

#include "../output/log.h"

/* ---- Making ---- */

static void refresh_origin(tks_report *report, const tks_recorder *recorder) {
    unsigned version = tks_settings.origin_version;
    if (report->origin.length && !report->origin.failed && report->origin_version == version)
        return;
    report->origin_version = version;
    report->usage_expires = 0;
    tks_text_clear(&report->origin);
    tks_lock(&tks_settings.lock);
    tks_write_origin(&report->origin, tks_get_identity(), tks_settings.run, recorder->names->name,
                     recorder->thread->id);
    tks_unlock(&tks_settings.lock);
}

static void make_line(tks_report *report, tks_recorder *recorder, size_t index, uint64_t reading) {
    const tks_kernel *kernel = &recorder->kernels[index];
    tks_scale scale = tks_scale_at(reading);
    refresh_origin(report, recorder);
    /* Asking costs as much as the write, so an answer serves for a millisecond. */
    if (reading >= report->usage_expires || !kernel->sequence) {
        tks_os_usage(&report->peak_kib, &report->children_ns);
        report->usage_expires = reading + scale.rate / 1000;
    }
    uint64_t inherited = tks_process.inherited_children_ns;
    tks_record_context context = {
        .origin = &report->origin,
        .outer = index > 1 ? kernel[-1].name.bytes : NULL,
        .outer_sequence = index > 1 ? kernel[-1].sequence : 0,
        .start_ns = tks_clock.anchor_unix_ns + tks_ns_since_anchor(scale, kernel->start),
        .peak_kib = report->peak_kib,
        .children_ns = report->children_ns > inherited ? report->children_ns - inherited : 0,
        .openings = report->record.openings};
    tks_text_clear(&report->line);
    tks_write_record(&report->line, &report->record.snapshot, &context);
}

static bool view_kernel(tks_report *report, tks_view *view, tks_recorder *recorder, size_t index,
                        tks_ending ending, uint64_t *reading) {
    const tks_kernel *kernel = &recorder->kernels[index];
    *reading = tks_gather(recorder, index, view == &report->table, ending != TKS_CUT_SHORT);
    if (!tks_take_view(view, &recorder->scratch, recorder->names, *reading, false))
        return false;
    tks_profile *profile = &view->snapshot.profile;
    profile->kernel = kernel->sequence ? tks_text_string(&report->name) : NULL;
    profile->sequence = kernel->sequence;
    profile->unfinished = ending == TKS_CUT_SHORT && index;
    return !report->name.failed;
}

static void make_phases(tks_text *text, const tks_kernel *kernel, const tks_profile *profile) {
    tks_write_title(text, profile, "phases of");
    tks_put(text, "\n");
    tks_put_bytes(text, kernel->phases.bytes, kernel->phases.length);
    if (kernel->phase_count > TKS_MAX_PHASES) {
        tks_put(text, "(and ");
        tks_put_uint(text, kernel->phase_count - TKS_MAX_PHASES);
        tks_put(text, " more, which the trace would show)\n");
    }
}

void tks_make_report(tks_report *report, tks_recorder *recorder, size_t index, tks_ending ending) {
    const tks_kernel *kernel = &recorder->kernels[index];
    unsigned wanted = TKS_GET(tks_settings.wanted);
    if (!(kernel->sequence ? kernel->in_focus : tks_in_focus(NULL, 0)))
        wanted &= ~(unsigned)(TKS_WANT_KERNELS | TKS_WANT_PHASES);
    if (ending == TKS_DUMPED)
        wanted &= ~(unsigned)TKS_WANT_KERNELS;
    tks_process.deliveries++;
    tks_text_clear(&report->text);
    tks_text_clear(&report->name);
    tks_put_bytes(&report->name, kernel->name.bytes, kernel->name.length);

    uint64_t reading = 0;
    if ((wanted & (TKS_WANT_LOG | TKS_WANT_RECORDS | TKS_WANT_PHASES)) &&
        !view_kernel(report, &report->record, recorder, index, ending, &reading))
        wanted = 0;
    if (wanted & TKS_WANT_LOG)
        make_line(report, recorder, index, reading);
    if ((wanted & TKS_WANT_PHASES) && (kernel->sequence || kernel->phase_count))
        make_phases(&report->text, kernel, &report->record.snapshot.profile);
    if ((wanted & TKS_WANT_KERNELS) &&
        !view_kernel(report, &report->table, recorder, index, ending, &reading))
        wanted &= ~(unsigned)TKS_WANT_KERNELS;
    report->wanted = wanted;
}

/* ---- Delivering ---- */

void tks_print(tks_text *text) {
    const char *string = tks_text_string(text);
    if (text->failed || !text->length)
        return;
    tks_callbacks callbacks = tks_get_callbacks();
    if (!tks_sink_append(&tks_settings.output, text) && !callbacks.text) {
        tks_file errors = tks_os_stderr();
        tks_lock(&tks_settings.output.lock);
        tks_os_write(&errors, string, text->length);
        tks_unlock(&tks_settings.output.lock);
    }
    if (callbacks.text && !tks_this.in_callback)
        TKS_CALL_BACK(callbacks.text(string, text->length, callbacks.text_user));
}

void tks_deliver_report(tks_report *report) {
    tks_this.delivering = true;
    if (report->wanted & TKS_WANT_LOG)
        tks_sink_append(&tks_settings.log, &report->line);
    if (report->wanted & TKS_WANT_KERNELS) {
        tks_write_table(&report->text, &report->table.snapshot, TKS_AS_TREE);
        tks_put(&report->text, "\n");
    }
    if (report->text.length)
        tks_print(&report->text);
    if ((report->wanted & TKS_WANT_RECORDS) && !tks_this.in_callback) {
        tks_callbacks callbacks = tks_get_callbacks();
        if (callbacks.record)
            TKS_CALL_BACK(
                callbacks.record(&report->record.snapshot.profile, callbacks.record_user));
    }
    tks_this.delivering = false;
    tks_process.deliveries--;
}

void tks_free_report(tks_report *report) {
    tks_free_view(&report->record);
    tks_free_view(&report->table);
    tks_text_free(&report->name);
    tks_text_free(&report->line);
    tks_text_free(&report->text);
    tks_text_free(&report->origin);
}
