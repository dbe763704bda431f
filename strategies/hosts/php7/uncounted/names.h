/* The model is linked twice, so its functions take other names in the build with no counts. */
#ifndef CYCLEBENCH_PHP7_UNCOUNTED_NAMES_H
#define CYCLEBENCH_PHP7_UNCOUNTED_NAMES_H

#define p7_add p7u_add
#define p7_append_slow p7u_append_slow
#define p7_build_constants p7u_build_constants
#define p7_declared_slow p7u_declared_slow
#define p7_destruct p7u_destruct
#define p7_duplicate p7u_duplicate
#define p7_extract p7u_extract
#define p7_find_in_hash p7u_find_in_hash
#define p7_key_at p7u_key_at
#define p7_key_slow p7u_key_slow
#define p7_new_array p7u_new_array
#define p7_new_string p7u_new_string
#define p7_new_table p7u_new_table
#define p7_prepare p7u_prepare
#define p7_read_slow p7u_read_slow
#define p7_remove p7u_remove
#define p7_renumber p7u_renumber
#define p7_separate p7u_separate
#define p7_share p7u_share
#define p7_short_string p7u_short_string
#define p7_store_new_name p7u_store_new_name
#define p7_store_next p7u_store_next
#define p7_take_slow p7u_take_slow
#define p7_view_of p7u_view_of
#define p7_write_named p7u_write_named
#define p7_write_numbered p7u_write_numbered
#define p7_write_slow p7u_write_slow

#define p7_op_set p7u_op_set
#define p7_op_assign p7u_op_assign
#define p7_op_bind p7u_op_bind
#define p7_op_unset p7u_op_unset
#define p7_op_fetch p7u_op_fetch
#define p7_op_scalar p7u_op_scalar
#define p7_op_release p7u_op_release
#define p7_op_new_string p7u_op_new_string
#define p7_op_new_array p7u_op_new_array
#define p7_op_new_object p7u_op_new_object
#define p7_op_new_closure p7u_op_new_closure
#define p7_op_new_resource p7u_op_new_resource
#define p7_op_clone p7u_op_clone
#define p7_op_extend_string p7u_op_extend_string
#define p7_op_set_byte p7u_op_set_byte
#define p7_op_pop p7u_op_pop
#define p7_op_begin_loop p7u_op_begin_loop
#define p7_op_next p7u_op_next
#define p7_op_end_loop p7u_op_end_loop
#define p7_op_enter p7u_op_enter
#define p7_op_leave p7u_op_leave
#define p7_op_begin_request p7u_op_begin_request
#define p7_op_end_request p7u_op_end_request
#define p7_op_peek p7u_op_peek
#define p7_op_child p7u_op_child
#define p7_op_describe p7u_op_describe
#define p7_op_each_edge p7u_op_each_edge
#define p7_op_each_root p7u_op_each_root

#endif
