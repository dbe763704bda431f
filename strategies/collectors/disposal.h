/*
 * The end of a synchronous run: destructors, and freeing the members that trial deletion listed.
 *
 * A member's entry stays valid throughout, because death leaves a pinned block as a husk. An
 * entry that is odd, NULL or not pinned is no member, and is skipped.
 */
#ifndef CYCLEBENCH_COLLECTORS_DISPOSAL_H
#define CYCLEBENCH_COLLECTORS_DISPOSAL_H

#include "core/core.h"

#define CB_BUFFERED_BITS (CB_TRACKED | CB_QUIET | (uint32_t)CB_PURPLE << CB_STATE_SHIFT)

/* Marks and scans. The white roots are then to be enlisted, and the others acquitted. */
void cb_try_roots(cb_core *core, cb_span roots);

CB_INLINE void cb_acquit(cb_block *root) { root->info &= CB_IDENTITY_MASK; }

CB_INLINE void cb_enlist(cb_block *root) {
    root->info = (root->info & (CB_IDENTITY_MASK | CB_COLOUR_MASK)) | CB_PINNED | CB_QUIET;
}

/*
 * Runs every member's destructor, as PHP does up to 7.3, and then spares whatever they made
 * reachable, where PHP would free some of it. Spared entries become NULL. `is_nested` says that
 * an outer run has members too.
 */
void cb_destruct_members(cb_core *core, cb_span members, bool is_nested);

/*
 * Frees the members and makes their entries NULL. `deaf` keeps live children from being rooted.
 * That is safe only if no destructor ran: one may have left a member as a cycle's last holder.
 */
void cb_free_members(cb_core *core, cb_span members, bool deaf);

/* Drops the hold on the newcomer whose rooting began a run. True if it should now be buffered. */
bool cb_release_newcomer(cb_core *core, cb_block *newcomer);

#endif
