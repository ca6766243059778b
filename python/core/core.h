/*
 * lavfi_vision._core: what Python cannot do without FFmpeg's structures. Graphs, frames and GPUs
 * are capsules. lavfi_vision/_core.pyi says what each function takes and gives.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#ifndef LFV_PYTHON_CORE_H
#define LFV_PYTHON_CORE_H

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <locale.h>
#include <unistd.h>

#include <libavfilter/avfilter.h>
#include <libavutil/bprint.h>
#include <libavutil/pixdesc.h>

/** Runs a statement that touches nothing of Python's, while other threads run. */
#define WITHOUT_GIL(statement)                      \
    do {                                            \
        PyThreadState *saved = PyEval_SaveThread(); \
                                                    \
        statement;                                  \
        PyEval_RestoreThread(saved);                \
    } while (0)

/** Raises Failure for an AVERROR, and returns NULL; or else returns None. */
PyObject *core_result(int ret);

/** Drops a reference from any thread. It suits av_buffer_create(). */
void core_release(void *object, uint8_t *unused);

/** FFmpeg's messages about one graph, whose opaque points to this. */
typedef struct Log {
    AVBPrint text;
    int within_line;
} Log;

void core_log(void *context, int level, const char *format, va_list args);

/** Until it is called with NULL, this thread's messages go to that log, whoever gives them. */
void core_log_to(Log *log);

/** Empties the log into bytes. */
PyObject *core_log_take(Log *log);

/** FFmpeg reads numbers by the locale, which an application may have given a decimal comma. */
extern locale_t core_locale;

/** Sets up what core_log() needs. Returns 0, or an errno value. */
int core_log_init(void);

#define MAX_INPUTS 8

/** Where frames enter a graph: a decoder, or a buffer for arrays. */
typedef struct Input {
    AVFilterContext *source;
    AVFilterContext *last; ///< the source, or the last of the adapters that follow it
    AVFrame *blank;        ///< for arrays: a frame with all but its memory
} Input;

/** One thread at a time may use it. */
typedef struct Graph {
    Log log;
    pid_t process;        ///< that made it; a fork has a copy of the graph, but not of its threads
    AVFilterGraph *graph; ///< NULL once it is closed
    AVFilterGraphSegment *text;
    Input inputs[MAX_INPUTS];
    int nb_inputs;
    AVFilterContext *sink;
} Graph;

/** Makes a call that may take long or have something to say. */
#define RUN(g, statement)                                   \
    do {                                                    \
        const locale_t own_locale = uselocale(core_locale); \
                                                            \
        core_log_to(&(g)->log);                             \
        WITHOUT_GIL(statement);                             \
        core_log_to(NULL);                                  \
        uselocale(own_locale);                              \
    } while (0)

/** A converter for "O&", from a capsule to a Graph * that is open, and of this process. */
int core_to_graph(PyObject *capsule, void *out);

/** A converter for "O&", from a dict of str and bytes. The caller frees the AVDictionary. */
int core_to_options(PyObject *dict, void *options);

/** The filters of the graph's text in their order, and NULL after the last. */
AVFilterParams *core_filter_at(const Graph *g, size_t index);

/** A converter for "O&", from a capsule or None to an AVBufferRef * of a CUDA device or NULL. */
int core_to_gpu(PyObject *object, void *device);

/** A converter for "O&", from a capsule to an AVFrame *. */
int core_to_frame(PyObject *capsule, void *out);

/** Takes the frame, even if it fails. */
PyObject *core_wrap_frame(AVFrame *frame);

/** The format of a frame, or that inside a CUDA frame. */
const AVPixFmtDescriptor *core_inner_format(const AVFrame *frame);

/** Adds the rows of the frame's table, if it has one. The first also brings its header. */
int core_add_rows(AVBPrint *rows, const AVFrame *frame);

extern PyMethodDef core_building_functions[], core_dlpack_functions[], core_flow_functions[],
    core_frame_functions[], core_gpu_functions[], core_graph_functions[], core_outline_functions[],
    core_row_functions[];

#endif /* LFV_PYTHON_CORE_H */
