/* The course of the old trial, from phase to phase. */
#include "collectors/paced/old.h"

void pc_begin_old(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    *old = (pc_old_trial){.phase = PC_ADMIT,
                          .spreading = old->spreading,
                          .doomed = old->doomed,
                          .carries = old->carries,
                          .candidates = self->late.members};
    old->carries.count = 0;
    pc_turn_over(&self->late, &self->late_bits, &self->list);
}

static void narrate(cb_core *core, cb_event_kind kind) {
    if (pc_state_of(core)->old.is_narrated) {
        cb_trace(core, kind, NULL, 0);
    }
}

static void end_phase(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    pc_phase ended = old->phase;
    old->phase = ended == PC_SWEEP ? PC_IDLE : ended + 1;
    if (ended == PC_ADMIT && !old->is_narrated) {
        pc_anchor(core);
    } else if (ended == PC_ACQUIT) {
        old->admitted = self->list.count;
    } else if (ended == PC_SCAN) {
        old->listed = self->list.count;
        narrate(core, CB_EVENT_MARKED);
    } else if (ended == PC_CHECK) {
        old->phase = (old->kinds & CB_MORTAL) ? PC_SPARE : PC_SWEEP;
        narrate(core, CB_EVENT_SCANNED);
        narrate(core, CB_EVENT_GATHERED);
    } else if (ended == PC_SWEEP) {
        pc_bag_trim(core, &old->spreading);
        pc_bag_trim(core, &old->doomed);
        core->runs++;
        if (!old->is_narrated) {
            cb_trace(core, CB_EVENT_RUN_BEGAN, NULL, old->candidates);
        }
        cb_trace(core, CB_EVENT_RUN_ENDED, NULL, old->found);
    }
}

bool pc_advance_old(cb_core *core, size_t budget, bool may_destruct) {
    static bool (*const phases[])(pc_slice *) = {
        [PC_ADMIT] = pc_admit, [PC_ACQUIT] = pc_acquit, [PC_SCAN] = pc_scan,
        [PC_CHECK] = pc_check, [PC_SPARE] = pc_spare,   [PC_DESTRUCT] = pc_destruct,
        [PC_SWEEP] = pc_sweep};
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    pc_slice now = {core, self, old, &self->list, old->next, 0, budget, false, may_destruct};
    while (old->phase != PC_IDLE && pc_has_budget(&now)) {
        if (phases[old->phase](&now)) {
            end_phase(core);
            now.next = old->suspects;
        }
    }
    old->next = now.next;
    old->work += now.work;
    return old->phase == PC_IDLE;
}
