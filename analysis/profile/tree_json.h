/* A call tree as two JSON lists, which saved reports and the HTML page both hold. */
#ifndef TAKT_ANALYSIS_PROFILE_TREE_JSON_H
#define TAKT_ANALYSIS_PROFILE_TREE_JSON_H

#include "analysis/common/output.h"
#include "analysis/profile/call_tree.h"

typedef void takt_frame_writer(const takt_method *method, takt_buffer *text);

/* Writes {"frames": [...], "calls": [...]}. `calls` has four numbers for each call, depth first:
 * its depth from 1, its place in `frames` from 0, and its self bytecodes and samples. The result
 * depends on the tree's costs alone, not on the order in which it was built. */
void takt_tree_json(const takt_call_tree *tree, takt_frame_writer *write_frame,
                    takt_output *output);

#endif
