/* How a block joins the old trial. */
#ifndef CYCLEBENCH_PACED_OLD_H
#define CYCLEBENCH_PACED_OLD_H

#include "paced/edges.h"

/* It is not quiet, so that the trial hears when it loses a holder. */
#define PC_ON_OLD_TRIAL (CB_PINNED | CB_TRACKED | PC_OLD)

CB_INLINE pc_bag *pc_old_list(pc_state *self) { return pc_bag_of(self, self->late ^ PC_SIDE); }

/*
 * Puts a block on trial if it is not yet. False for an old block that has lost a holder since the
 * trial began: it is in use, or was until just now, and the next trial starts from it.
 */
CB_INLINE bool pc_summon(cb_core *core, pc_state *self, cb_block *block) {
    uint32_t info = block->info;
    if (info & CB_PINNED) {
        return true;
    }
    if (info & CB_TRACKED) {
        if (info & PC_OLD) {
            return false;
        }
        pc_bag_remove(pc_bag_of(self, info), block);
    }
    pc_restate(block, PC_ON_OLD_TRIAL | ((info & CB_TRACKED) ? PC_AGAIN : 0));
    pc_bag_push(core, pc_old_list(self), block);
    return true;
}

#endif
