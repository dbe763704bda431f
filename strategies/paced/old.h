/* How a block joins the old trial. */
#ifndef CYCLEBENCH_PACED_OLD_H
#define CYCLEBENCH_PACED_OLD_H

#include "paced/edges.h"

/* It is not quiet, so that the trial hears when it loses a holder. */
#define PC_ON_OLD_TRIAL (CB_PINNED | CB_TRACKED | PC_OLD)

/* Puts a plain block or a candidate on trial. A candidate will be one again if it survives. */
CB_INLINE void pc_summon(cb_core *core, pc_state *self, cb_block *block) {
    uint32_t info = block->info;
    if (info & CB_TRACKED) {
        pc_withdraw(self, block);
    }
    pc_restate(block, PC_ON_OLD_TRIAL | ((info & CB_TRACKED) ? PC_AGAIN : 0));
    pc_bag_push(core, &self->list, block);
}

/* acquittal.c. pc_acquit() adds to `spent` until that is `budget`, and is true when it is done. */
void pc_anchor(cb_core *core);
bool pc_acquit(cb_core *core, size_t budget, size_t *spent);

#endif
