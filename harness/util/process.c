/* Children: one fork, a pipe for each stream, and a poll loop that also keeps the time. */
#include "harness/util/process.h"

#include "harness/util/clock.h"
#include "harness/util/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* START carries the errno of a child that could not start, and closes once it has. */
enum { OUTPUT, ERRORS, REPORT, START, PIPE_COUNT };
enum { TICK_MILLISECONDS = 200, CHUNK_BYTES = 1 << 16, FIRST_SPARE_FD = 10 };

typedef struct child {
    pid_t id;
    struct pollfd from[PIPE_COUNT];
    process_stream streams[PIPE_COUNT];
} child;

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number) { interrupted = signal_number; }

void process_catch_interrupts(void) {
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction before;
        sigaction(interrupts[i], NULL, &before);
        if (interrupts[i] != SIGHUP || before.sa_handler != SIG_IGN) /* nohup's wish stands */
            sigaction(interrupts[i],
                      &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
                      NULL);
    }
}

bool process_interrupted(void) { return interrupted != 0; }

/* Moves a descriptor clear of the numbers that the child's streams will take. */
static int set_aside(int descriptor) {
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_SPARE_FD);
    close(descriptor);
    return moved;
}

static bool connect_streams(const process_spec *spec, const int *to) {
    int input = set_aside(memfd_create("input", 0));
    if (spec->input && pwrite(input, spec->input, spec->input_length, 0) < 0)
        return false;
    int output = spec->discard_output ? set_aside(open("/dev/null", O_WRONLY)) : to[OUTPUT];
    return dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
           dup2(to[ERRORS], STDERR_FILENO) >= 0 && dup2(to[REPORT], PROCESS_REPORT_FD) >= 0;
}

static _Noreturn void become_child(const process_spec *spec, const int *to) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        signal(interrupts[i], SIG_DFL);
    for (const char *const *setting = spec->environment; setting && *setting; setting++)
        putenv((char *)*setting);
    if (connect_streams(spec, to) && (!spec->folder || chdir(spec->folder) == 0)) {
        if (!spec->argv) {
            int status = spec->function(spec->context);
            fflush(NULL);
            _exit(status);
        }
        execvp(spec->argv[0], (char *const *)spec->argv);
    }
    int cause = errno;
    _exit(write(to[START], &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Returns 0 or an errno. */
static int start(const process_spec *spec, child *process) {
    int to[PIPE_COUNT];
    int cause = 0;
    for (size_t i = 0; i < PIPE_COUNT; i++) {
        int ends[2] = {-1, -1};
        if (pipe(ends) != 0)
            cause = errno;
        process->from[i] = (struct pollfd){.fd = set_aside(ends[0]), .events = POLLIN};
        to[i] = set_aside(ends[1]);
        process->streams[i] = (process_stream){allocate_array(1, 1), 0};
    }
    fflush(NULL);
    process->id = cause ? -1 : fork();
    if (process->id == 0)
        become_child(spec, to);
    if (process->id > 0)
        setpgid(process->id, process->id);
    else if (!cause)
        cause = errno;
    for (size_t i = 0; i < PIPE_COUNT; i++)
        close(to[i]);
    return cause;
}

static void read_chunk(struct pollfd *from, process_stream *stream) {
    char chunk[CHUNK_BYTES];
    ssize_t got = read(from->fd, chunk, sizeof chunk);
    if (got <= 0) {
        close(from->fd);
        from->fd = -1;
    } else if (stream->length < PROCESS_CAPTURE_LIMIT) {
        stream->bytes = must(realloc(stream->bytes, stream->length + (size_t)got + 1));
        memcpy(stream->bytes + stream->length, chunk, (size_t)got);
        stream->length += (size_t)got;
        stream->bytes[stream->length] = '\0';
    }
}

/* Whether anything arrived. Once every pipe is closed, only the exit is left to wait for. */
static bool read_streams(child *process, int milliseconds) {
    bool open = false;
    for (size_t i = 0; i < PIPE_COUNT; i++)
        open = open || process->from[i].fd >= 0;
    if (poll(process->from, PIPE_COUNT, open || milliseconds == 0 ? milliseconds : 1) <= 0)
        return false;
    for (size_t i = 0; i < PIPE_COUNT; i++)
        if (process->from[i].revents)
            read_chunk(&process->from[i], &process->streams[i]);
    return true;
}

static void pass_on_report(const process_spec *spec, process_stream *report) {
    if (!spec->report_line)
        return;
    char *line = report->bytes;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        spec->report_line(spec->context, line);
    }
    report->length -= (size_t)(line - report->bytes);
    memmove(report->bytes, line, report->length + 1);
}

static bool has_ended(const child *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static process_ending watch(const process_spec *spec, child *process) {
    double deadline = clock_seconds() + spec->timeout;
    while (!has_ended(process)) {
        double left = spec->timeout > 0 ? (deadline - clock_seconds()) * 1000 : TICK_MILLISECONDS;
        if (interrupted)
            return PROCESS_INTERRUPTED;
        if (left <= 0)
            return PROCESS_TIMED_OUT;
        read_streams(process, left < TICK_MILLISECONDS ? (int)left + 1 : TICK_MILLISECONDS);
        pass_on_report(spec, &process->streams[REPORT]);
        if (spec->tick)
            spec->tick();
    }
    return PROCESS_EXITED;
}

static void reap(child *process, process_result *result) {
    int status = 0;
    struct rusage usage = {0};
    kill(-process->id, SIGKILL);
    wait4(process->id, &status, 0, &usage);
    while (read_streams(process, 0))
        continue;
    result->peak_rss_bytes = (uint64_t)usage.ru_maxrss * 1024;
    if (process->streams[START].length == sizeof result->code) {
        result->ending = PROCESS_NOT_STARTED;
        memcpy(&result->code, process->streams[START].bytes, sizeof result->code);
    } else if (result->ending == PROCESS_EXITED) {
        result->ending = WIFSIGNALED(status) ? PROCESS_SIGNALLED : PROCESS_EXITED;
        result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
}

process_result process_run(const process_spec *spec) {
    child process;
    process_result result = {.ending = PROCESS_NOT_STARTED, .code = start(spec, &process)};
    if (process.id > 0) {
        result.ending = watch(spec, &process);
        reap(&process, &result);
        pass_on_report(spec, &process.streams[REPORT]);
    }
    for (size_t i = 0; i < PIPE_COUNT; i++)
        if (process.from[i].fd >= 0)
            close(process.from[i].fd);
    result.output = process.streams[OUTPUT];
    result.errors = process.streams[ERRORS];
    result.report = process.streams[REPORT];
    free(process.streams[START].bytes);
    return result;
}

void process_result_free(process_result *result) {
    free(result->output.bytes);
    free(result->errors.bytes);
    free(result->report.bytes);
}
