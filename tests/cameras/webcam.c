/* A USB webcam as Linux's uvcvideo driver shows it, standing in for /dev/video0 at the level of system calls.
 * Load it with LD_PRELOAD. Like many, it gives WIDTH x HEIGHT only as MJPEG, and raw frames only small.
 *
 * Files in the folder $WEBCAM:
 *   frame.jpg        what it sees now. Without this file it is unplugged
 *   forbidden, busy  where one exists, the user may not open it, or another program is filming with it
 *   focus, exposure  its two automatics, which outlast the program that sets them
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BUFFERS = 8, BUFFER_BYTES = 1 << 21, FRAME_MICROSECONDS = 1000000 / 30 };
static const char NAME[] = "webcam-stand-in";

static struct v4l2_pix_format format = {.width = 640, .height = 480, .pixelformat = V4L2_PIX_FMT_YUYV};
static unsigned buffers, queued[BUFFERS], waiting, sequence;
static int streaming;

static int fail(int reason) { return errno = reason, -1; }

static FILE *own_file(const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("WEBCAM"), name);
    return fopen(path, mode);
}

static int exists(const char *name) {
    FILE *file = own_file(name, "r");
    return file && !fclose(file);
}

static int is_webcam(int fd) {
    char link[64], target[128] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, target, sizeof target - 1) > 0 && strstr(target, NAME);
}

/* The descriptor is a piece of memory, so that mmap, select and close need no stand-in. */
static int open_webcam(void) {
    if (!exists("frame.jpg")) return fail(ENOENT);
    if (exists("forbidden")) return fail(EACCES);
    int fd = memfd_create(NAME, 0);
    streaming = buffers = waiting = 0;
    return ftruncate(fd, BUFFERS * BUFFER_BYTES) ? -1 : fd;
}

#define OPEN(name)                                                                         \
    int name(const char *path, int flags, ...) {                                           \
        va_list rest;                                                                      \
        va_start(rest, flags);                                                             \
        int mode = va_arg(rest, int);                                                      \
        va_end(rest);                                                                      \
        if (!strcmp(path, "/dev/video0")) return open_webcam();                            \
        return ((int (*)(const char *, int, ...))dlsym(RTLD_NEXT, #name))(path, flags, mode); \
    }
OPEN(open)
OPEN(open64)

static const char *control_file(unsigned id) {
    return id == V4L2_CID_FOCUS_AUTO ? "focus" : id == V4L2_CID_EXPOSURE_AUTO ? "exposure" : NULL;
}

static int control(struct v4l2_control *control, int setting) {
    int value = control->value, is_focus = control->id == V4L2_CID_FOCUS_AUTO;
    if (!control_file(control->id)) return fail(EINVAL);
    if (setting && !is_focus && value != V4L2_EXPOSURE_MANUAL && value != V4L2_EXPOSURE_APERTURE_PRIORITY)
        return fail(EINVAL);
    FILE *file = own_file(control_file(control->id), "r+");
    int done = setting ? fprintf(file, "%d", value) : fscanf(file, "%d", &control->value);
    return fclose(file) || done < 1 ? fail(EIO) : 0;
}

static int set_format(struct v4l2_pix_format *wish) {
    if (exists("busy") || buffers) return fail(EBUSY);
    int compressed = wish->pixelformat == V4L2_PIX_FMT_MJPEG, large = compressed && wish->width > 640;
    format = (struct v4l2_pix_format){
        .width = large ? WIDTH : 640,
        .height = large ? HEIGHT : 480,
        .pixelformat = compressed ? V4L2_PIX_FMT_MJPEG : V4L2_PIX_FMT_YUYV,
        .field = V4L2_FIELD_NONE,
        .bytesperline = compressed ? 0 : 640 * 2,
        .sizeimage = BUFFER_BYTES,
    };
    *wish = format;
    return 0;
}

static int describe(struct v4l2_buffer *buffer) {
    if (buffer->index >= buffers || buffer->memory != V4L2_MEMORY_MMAP) return fail(EINVAL);
    buffer->length = BUFFER_BYTES;
    buffer->m.offset = buffer->index * BUFFER_BYTES;
    return 0;
}

/* In any format but its best it sees nothing. */
static int take_frame(int fd, struct v4l2_buffer *buffer) {
    static char bytes[BUFFER_BYTES];
    if (!streaming || !waiting) return fail(EINVAL);
    usleep(FRAME_MICROSECONDS);
    FILE *file = own_file("frame.jpg", "r");
    if (!file) return fail(ENODEV);
    buffer->index = queued[0];
    memmove(queued, queued + 1, --waiting * sizeof *queued);
    describe(buffer);
    buffer->sequence = sequence++;
    buffer->bytesused = format.width == WIDTH ? fread(bytes, 1, sizeof bytes, file) : 640 * 480 * 2;
    fclose(file);
    return format.width == WIDTH && pwrite(fd, bytes, buffer->bytesused, buffer->m.offset) < 0 ? -1 : 0;
}

static int webcam_ioctl(int fd, unsigned request, void *argument) {
    struct v4l2_capability *capability = argument;
    struct v4l2_requestbuffers *wanted = argument;
    struct v4l2_buffer *buffer = argument;
    if (!exists("frame.jpg")) return fail(ENODEV);
    switch (request) {
    case VIDIOC_QUERYCAP:
        *capability = (struct v4l2_capability){.driver = "uvcvideo", .card = "Stand-in Webcam"};
        capability->device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        capability->capabilities = capability->device_caps | V4L2_CAP_DEVICE_CAPS;
        return 0;
    case VIDIOC_G_FMT: return ((struct v4l2_format *)argument)->fmt.pix = format, 0;
    case VIDIOC_S_FMT: return set_format(&((struct v4l2_format *)argument)->fmt.pix);
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM: return ((struct v4l2_streamparm *)argument)->parm.capture.timeperframe = (struct v4l2_fract){1, 30}, 0;
    case VIDIOC_REQBUFS:
        if (streaming) return fail(EBUSY);
        buffers = wanted->count = wanted->count < BUFFERS ? wanted->count : BUFFERS;
        return waiting = 0;
    case VIDIOC_QUERYBUF: return describe(buffer);
    case VIDIOC_QBUF:
        if (describe(buffer) || waiting == buffers) return fail(EINVAL);
        return queued[waiting++] = buffer->index, 0;
    case VIDIOC_DQBUF: return take_frame(fd, buffer);
    case VIDIOC_STREAMON: return buffers ? (streaming = 1, 0) : fail(EINVAL);
    case VIDIOC_STREAMOFF: return streaming = waiting = 0;
    case VIDIOC_QUERYCTRL: return control_file(((struct v4l2_queryctrl *)argument)->id) ? 0 : fail(EINVAL);
    case VIDIOC_G_CTRL: return control(argument, 0);
    case VIDIOC_S_CTRL: return control(argument, 1);
    default: return fail(ENOTTY);
    }
}

int ioctl(int fd, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (is_webcam(fd)) return webcam_ioctl(fd, request, argument);
    return ((int (*)(int, unsigned long, ...))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
}
