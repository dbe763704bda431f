/* The phases of the old trial that act on its verdict: destructors, freeing and release. */
#include "collectors/paced/old.h"
#include "collectors/paced/sweep.h"

#define DESTRUCTOR_WORK 16

bool pc_spare(pc_slice *now) {
    while (pc_has_listed(now) && pc_has_budget(now)) {
        cb_block *block = pc_next_listed(now);
        if ((block->info & (CB_MORTAL | PC_LIVE)) == CB_MORTAL) {
            pc_bag_push(now->core, &now->old->doomed, block);
            pc_suspect(now->core, block);
        }
    }
    return !pc_has_listed(now);
}

/* The spared objects are candidates again, so a destructor that is not run now is run later. */
bool pc_destruct(pc_slice *now) {
    pc_bag *doomed = &now->old->doomed;
    while (pc_has_budget(now) && pc_spread(now)) {
        if (!doomed->count) {
            return true;
        }
        cb_block *object = pc_bag_pop(doomed);
        now->work += DESTRUCTOR_WORK;
        if (now->may_destruct && (object->info & CB_MORTAL)) {
            object->count++;
            p7_destruct(now->core, object);
            object->count--;
            now->old->destructed++;
        }
    }
    return false;
}

/* A husk that is still tracked is dying yet, further up the stack, and will be freed there. */
static void release_husk(cb_core *core, cb_block *husk) {
    if (husk->info & CB_TRACKED) {
        pc_restate(husk, CB_QUIET);
        return;
    }
    size_t size = p7_block_size(core, husk);
    pc_state_of(core)->husk_bytes -= (int64_t)size;
    cb_collector_charge(core, -(int64_t)size);
    cb_recycle(core, husk, size);
}

CB_INLINE void release_live(pc_slice *now, cb_block *block) {
    if (block->info & CB_HUSK) {
        release_husk(now->core, block);
    } else if (block->info & PC_AGAIN) {
        pc_nominate_old(now->core, now->self, block);
    } else {
        pc_restate(block, PC_OLD);
    }
}

CB_INLINE bool sweep(pc_slice *now) {
    pc_bag *list = now->list;
    uint64_t swept = 0;
    pc_sweeper sweeper = {now->core, CB_PINNED | PC_OLD, now->work, 0};
    while (list->count && sweeper.work < now->budget) {
        if (list->count > PC_LOOK_AHEAD) {
            __builtin_prefetch(*pc_bag_at(list, list->count - 1 - PC_LOOK_AHEAD), 1);
        }
        cb_block *block = pc_bag_pop(list);
        if (block->info & PC_LIVE) {
            release_live(now, block);
            sweeper.work++;
        } else if (pc_sweep_block(&sweeper, block, now->budget - sweeper.work)) {
            swept++;
        } else {
            list->count++;
        }
    }
    now->work = sweeper.work;
    now->old->swept += swept;
    now->old->found += sweeper.found;
    now->core->collected += sweeper.found;
    pc_bag_trim(now->core, list);
    return !list->count;
}

bool pc_sweep(pc_slice *slice) { return pc_run_phase(slice, sweep); }
