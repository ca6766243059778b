/*
 * Lock-free union-find in global memory, with compare-and-swap to hook a root and path splitting in
 * the find, as in ECL-CC (Jaiganesh and Burtscher, HPDC 2018).
 *
 * A Forest has parent_of(node), which is an address, and comes_before(node, node), which orders all
 * nodes. A parent never comes after its child, so a root is the first node of its tree.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_CUDA_BLOBS_FOREST_CUH
#define LFV_CUDA_BLOBS_FOREST_CUH

#include "cuda/device/plane.cuh"

/* A write here only moves a node nearer to its root, so threads may shorten one path at once. */
template <class Forest>
DEV u32 find_root(const Forest &f, u32 node)
{
    for (u32 parent = load_volatile(f.parent_of(node)); parent != node;) {
        const u32 next = load_volatile(f.parent_of(parent));

        if (next != parent)
            store_volatile(f.parent_of(node), next);
        node = parent;
        parent = next;
    }
    return node;
}

/* Each round moves one of the two towards the front, so it ends. */
template <class Forest>
DEV void unite_trees(const Forest &f, u32 a, u32 b)
{
    a = find_root(f, a);
    b = find_root(f, b);
    while (a != b) {
        const bool is_ordered = f.comes_before(a, b);
        const u32 later = is_ordered ? b : a, earlier = is_ordered ? a : b;
        const u32 found = atomic_cas(f.parent_of(later), later, earlier);

        if (found == later)
            break;
        a = find_root(f, found);
        b = earlier;
    }
}

#endif /* LFV_CUDA_BLOBS_FOREST_CUH */
