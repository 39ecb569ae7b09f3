/* Video, through a pipe to ffmpeg. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/output_file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <welkin/video.h>

/* A GIF's delays are hundredths of a second, and players slow down a delay of 1. */
#define MOST_GIF_FPS 50.0

/* Players guess at untagged video, and ffmpeg would by itself convert with the matrix of Rec. 601.
 */
#define TO_REC_709                                                                                 \
    "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp,format=yuv420p," \
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
#define TAGS "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"

typedef struct {
    const char *extension;
    bool needs_even_size;
    const char *filters, *encoding; /* the second is arguments, between spaces */
} video_format;

static const video_format formats[] = {
    {".mp4", true, TO_REC_709, "-c:v libx264 -crf 17 " TAGS " -movflags +faststart -f mp4"},
    {".webm", false, TO_REC_709,
     "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 3 -row-mt 1 " TAGS " -f webm"},
    /* One palette for the whole film would keep every frame in memory. */
    {".gif", false,
     "split[a][b];[a]palettegen=stats_mode=single[p];"
     "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4",
     "-loop 0 -f gif"},
};

static const video_format *format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < WK_COUNT(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return &formats[i];
    return NULL;
}

bool wk_path_is_video(const char *path)
{
    return format_of(path) != NULL;
}

typedef struct {
    const video_format *format;
    const wk_video_desc *desc;
    wk_status status; /* of the frames' source */
    wk_error error;   /* the source's, or else the cause of a failure */
} recording;

/* ffmpeg has a process group of its own: Ctrl-C is for the caller to handle. Returns an errno. */
static int spawn(char **arguments, int input, int log, pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int code = posix_spawnp(child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return code;
}

static int start_ffmpeg(const recording *r, const char *path, int input, int log, pid_t *child)
{
    const wk_video_desc *desc = r->desc;
    char border[128] = "", line[1024], target[PATH_MAX + 8];
    const int right = desc->width % 2, bottom = desc->height % 2;
    if (r->format->needs_even_size && (right || bottom))
        snprintf(border, sizeof border, "pad=iw+%d:ih+%d,fillborders=0:%d:0:%d,", right, bottom,
                 right, bottom);
    /* The rate is a fraction, since a decimal point would follow the locale. */
    snprintf(line, sizeof line,
             "ffmpeg -v error -f rawvideo -pixel_format rgb24 -video_size %dx%d "
             "-framerate %.0f/1000000 -i pipe:0 -vf %s%s -fflags +bitexact %s -y",
             desc->width, desc->height, desc->fps * 1e6, border, r->format->filters,
             r->format->encoding);
    snprintf(target, sizeof target, "file:%s", path);
    char *arguments[64] = {0}, *rest = line;
    int count = 0;
    while (rest)
        arguments[count++] = strsep(&rest, " ");
    arguments[count] = target;
    return spawn(arguments, input, log, child);
}

/* The pipe is a socket, which can be written without the risk of a SIGPIPE. */
static bool send_all(int to, const char *bytes, size_t size)
{
    while (size > 0) {
        const ssize_t sent = send(to, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        bytes += sent < 0 ? 0 : sent;
        size -= sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

static bool send_frames(recording *r, int to)
{
    const wk_video_desc *desc = r->desc;
    for (int i = 0; i < desc->frame_count; i++) {
        wk_image image = {0};
        r->status = desc->draw(desc->user, i, &image, &r->error);
        if (r->status == WK_OK && (!image.pixels || image.is_float || image.channels != 3 ||
                                   image.width != desc->width || image.height != desc->height))
            r->status = WK_FAIL(&r->error, WK_ERR_ARGUMENT, "frame %d is not %dx%d pixels of sRGB",
                                i, desc->width, desc->height);
        if (r->status != WK_OK ||
            !send_all(to, image.pixels, (size_t)3 * desc->width * desc->height))
            return false;
    }
    return true;
}

/* Returns NULL, or why it failed. */
static const char *feed(recording *r, pid_t child, int to, int log)
{
    const bool has_all = send_frames(r, to);
    if (!has_all)
        kill(child, SIGKILL);
    shutdown(to, SHUT_WR);
    int outcome = -1;
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        continue;
    char said[300] = "";
    const bool was_heard = pread(log, said, sizeof said - 1, 0) >= 0;
    /* When the disk fills at the file's end, ffmpeg 5 says so but ends with success. */
    if (has_all && outcome == 0 && !strstr(said, "Error "))
        return NULL;
    if (r->status == WK_OK && was_heard)
        wk_error_format(&r->error, "ffmpeg %s%s%.*s", has_all ? "failed" : "stopped early",
                        *said ? ": " : "", (int)strcspn(said, "\n"), said);
    return r->error.message;
}

static const char *record(const char *path, const void *user)
{
    recording *r = *(recording *const *)user;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return strerror(errno);
    const int log = memfd_create("ffmpeg", MFD_CLOEXEC);
    pid_t child = 0;
    const int code = log < 0 ? errno : start_ffmpeg(r, path, ends[1], log, &child);
    close(ends[1]);
    const char *cause = code == 0 && child > 0 ? feed(r, child, ends[0], log) : r->error.message;
    if (code != 0)
        wk_error_format(&r->error,
                        "ffmpeg: %s; install it, or write numbered frames like f%%04d.png",
                        code == ENOENT ? "not found" : strerror(code));
    close(ends[0]);
    if (log >= 0)
        close(log);
    return cause;
}

wk_status wk_video_write(const char *path, const wk_video_desc *desc, wk_error *err)
{
    recording r = {.format = format_of(path), .desc = desc}, *user = &r;
    if (!r.format)
        return WK_FAIL(err, WK_ERR_ARGUMENT,
                       "%s: unknown kind of video; expected .mp4, .webm or .gif", path);
    const double most_fps = strcmp(r.format->extension, ".gif") == 0 ? MOST_GIF_FPS : 1000.0;
    if (!(desc->fps >= 0.001 && desc->fps <= most_fps))
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s: fps is %g; expected 0.001 to %g for %s", path,
                       desc->fps, most_fps, r.format->extension);
    if (desc->width < 1 || desc->height < 1 || desc->frame_count < 1)
        return WK_FAIL(err, WK_ERR_ARGUMENT, "%s: %d frames of %dx%d; expected at least 1 of 1x1",
                       path, desc->frame_count, desc->width, desc->height);
    const wk_status status = wk_file_make(path, record, &user, err);
    return r.status == WK_OK ? status : WK_FAIL(err, r.status, "%s", r.error.message);
}
