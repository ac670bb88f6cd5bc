// The native methods of clport.Native. Each is a call of clport_kernels.h, whose failure becomes a ClportException.
#include <jni.h>

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstring>
#include <vector>

#include "clport_kernels.h"

#define NATIVE(Result, name, ...)                                                                                      \
    extern "C" JNIEXPORT Result JNICALL Java_clport_Native_##name(JNIEnv *java, jclass, ##__VA_ARGS__)

namespace
{

// The library's device belongs to a thread, and Java's to the process.
std::atomic<int> chosen_device{0};

// The JVM turns faults into exceptions, and the compilers in some drivers replace its handlers for them.
constexpr int SIGNALS[] = {SIGSEGV, SIGFPE,  SIGBUS, SIGILL,  SIGTRAP, SIGABRT, SIGPIPE,
                           SIGXFSZ, SIGQUIT, SIGINT, SIGTERM, SIGHUP,  SIGUSR2};
struct sigaction handlers[std::size(SIGNALS)];

void restore_handlers()
{
    const auto is_replaced = [](size_t at) {
        struct sigaction now;
        return sigaction(SIGNALS[at], nullptr, &now) == 0 && now.sa_sigaction != handlers[at].sa_sigaction;
    };
    if (is_replaced(0) || is_replaced(1))
        for (size_t at = 0; at < std::size(SIGNALS); at++)
            sigaction(SIGNALS[at], &handlers[at], nullptr);
}

void throw_failure(JNIEnv *java, clport_result result)
{
    const jsize length = std::strlen(clport_error());
    const jbyteArray message = java->NewByteArray(length);
    const jclass type = message ? java->FindClass("clport/ClportException") : nullptr;
    if (!type)
        return;
    java->SetByteArrayRegion(message, 0, length, reinterpret_cast<const jbyte *>(clport_error()));
    if (const jobject exception = java->NewObject(type, java->GetMethodID(type, "<init>", "(I[B)V"), result, message))
        java->Throw(static_cast<jthrowable>(exception));
}

template <class Call> void perform(JNIEnv *java, Call call)
{
    clport_result result = clport_current_device() == chosen_device ? CLPORT_OK : clport_use_device(chosen_device);
    result = result ? result : call();
    restore_handlers();
    if (result)
        throw_failure(java, result);
}

// The collector stands still while an array is lent, so the wait for kernels comes first.
template <class Call> void with_elements(JNIEnv *java, jobject array, Call call)
{
    perform(java, [&] {
        clport_result result = clport_wait(nullptr);
        if (void *elements = result ? nullptr : java->GetPrimitiveArrayCritical(static_cast<jarray>(array), nullptr)) {
            result = call(static_cast<char *>(elements));
            java->ReleasePrimitiveArrayCritical(static_cast<jarray>(array), elements, 0);
        }
        return result;
    });
}

std::vector<jint> numbers_in(JNIEnv *java, jintArray array)
{
    std::vector<jint> numbers(java->GetArrayLength(array));
    java->GetIntArrayRegion(array, 0, numbers.size(), numbers.data());
    return numbers;
}

clport_texture_form form_of(JNIEnv *java, jintArray array)
{
    const std::vector<jint> it = numbers_in(java, array);
    return {size_t(it[0]),      size_t(it[1]),   size_t(it[2]),   clport_channel(it[3]), it[4],
            clport_edge(it[5]), bool(it[6] & 1), bool(it[6] & 2), bool(it[6] & 4)};
}

// It lives as long as the process, as a header's does.
const char *const *kept_list(JNIEnv *java, jobjectArray lists, jsize which)
{
    const auto list = static_cast<jobjectArray>(java->GetObjectArrayElement(lists, which));
    const jsize count = java->GetArrayLength(list);
    char **texts = new char *[count + 1]();
    for (jsize at = 0; at < count; at++) {
        const auto text = static_cast<jbyteArray>(java->GetObjectArrayElement(list, at));
        const jsize length = java->GetArrayLength(text);
        texts[at] = new char[length + 1]();
        java->GetByteArrayRegion(text, 0, length, reinterpret_cast<jbyte *>(texts[at]));
        java->DeleteLocalRef(text);
    }
    return texts;
}

void *pointer(jlong address) { return reinterpret_cast<void *>(address); }
clport_module *module_at(jlong address) { return static_cast<clport_module *>(pointer(address)); }

} // namespace

extern "C" JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *, void *)
{
    for (size_t at = 0; at < std::size(SIGNALS); at++)
        sigaction(SIGNALS[at], nullptr, &handlers[at]);
    return JNI_VERSION_1_8;
}

NATIVE(jstring, backEnd) { return java->NewStringUTF(clport_back_end()); }

NATIVE(jint, deviceCount)
{
    int count = 0;
    perform(java, [&] { return clport_count_devices(&count); });
    return count;
}

NATIVE(jstring, deviceName)
{
    clport_device device{};
    perform(java, [&] { return clport_describe_device(chosen_device, &device); });
    return java->ExceptionCheck() ? nullptr : java->NewStringUTF(device.name);
}

NATIVE(void, useDevice, jint number)
{
    perform(java, [&] { return clport_use_device(number); });
    chosen_device = clport_current_device();
}

NATIVE(void, synchronize) { perform(java, clport_wait_for_device); }

NATIVE(jlong, allocate, jlong bytes)
{
    void *memory = nullptr;
    // An allocator gives no result, so a call that needs the device finds its other failures.
    perform(java, [&] {
        size_t room;
        const clport_result result = clport_free_memory(&room);
        return result || (memory = clport_allocate(bytes)) ? result : CLPORT_NO_MEMORY;
    });
    return reinterpret_cast<jlong>(memory);
}

NATIVE(void, free, jlong address)
{
    perform(java, [&] { return clport_free(pointer(address)); });
}

NATIVE(void, clear, jlong address, jlong bytes)
{
    perform(java, [&] { return clport_fill(pointer(address), 0, bytes, nullptr); });
}

NATIVE(void, copy, jlong address, jobject array, jlong offset, jlong bytes, jboolean is_upload)
{
    with_elements(java, array, [&](char *elements) {
        return is_upload ? clport_upload(pointer(address), elements + offset, bytes)
                         : clport_download(elements + offset, pointer(address), bytes);
    });
}

NATIVE(void, copyOnDevice, jlong to, jlong from, jlong bytes)
{
    perform(java, [&] { return clport_copy_on_device(pointer(to), pointer(from), bytes, nullptr); });
}

NATIVE(jlong, textureOver, jintArray numbers, jlong address, jlong pitch)
{
    const clport_texture_form form = form_of(java, numbers);
    clport_texture texture = 0;
    perform(java, [&] { return clport_texture_over(&texture, &form, pointer(address), pitch); });
    return texture;
}

NATIVE(jlong, textureFrom, jintArray numbers, jobject array)
{
    const clport_texture_form form = form_of(java, numbers);
    clport_texture texture = 0;
    with_elements(java, array, [&](char *elements) { return clport_texture_from(&texture, &form, elements); });
    return texture;
}

NATIVE(void, copyTexels, jlong texture, jobject array, jboolean is_upload)
{
    with_elements(java, array, [&](char *elements) {
        return is_upload ? clport_write_texture(texture, elements) : clport_read_texture(texture, elements);
    });
}

NATIVE(jlong, surfaceOf, jlong texture)
{
    clport_surface surface = 0;
    perform(java, [&] { return clport_surface_of(texture, &surface); });
    return surface;
}

NATIVE(void, destroyTexture, jlong texture)
{
    perform(java, [&] { return clport_destroy_texture(texture); });
}

NATIVE(jlong, createModule, jint version, jobjectArray lists)
{
    const auto list = [&](jsize which) { return kept_list(java, lists, which); };
    const char *const *names = list(0);
    return reinterpret_cast<jlong>(
        new clport_module{version, names[0], names[1], list(1), list(2), list(3), list(4), list(5), nullptr});
}

NATIVE(void, launch, jlong module, jint symbol, jintArray numbers, jboolean waits, jbyteArray packed, jintArray offsets)
{
    const std::vector<jint> it = numbers_in(java, numbers);
    std::vector<jbyte> bytes(java->GetArrayLength(packed));
    java->GetByteArrayRegion(packed, 0, bytes.size(), bytes.data());
    std::vector<void *> arguments;
    for (const jint offset : numbers_in(java, offsets))
        arguments.push_back(bytes.data() + offset);
    perform(java, [&] {
        return clport_module_launch(module_at(module), symbol, clport_3d(it[0], it[1], it[2]),
                                    clport_3d(it[3], it[4], it[5]), it[6], nullptr, waits, arguments.data());
    });
}

// The first use builds the module, which is too long for the collector to stand still.
NATIVE(void, copyVariable, jlong module, jint symbol, jbyteArray value, jboolean is_upload)
{
    std::vector<jbyte> bytes(java->GetArrayLength(value));
    java->GetByteArrayRegion(value, 0, bytes.size(), bytes.data());
    perform(java, [&] {
        return is_upload ? clport_module_write(module_at(module), symbol, bytes.data(), 0, bytes.size(), 1)
                         : clport_module_read(module_at(module), symbol, bytes.data(), 0, bytes.size(), 1);
    });
    if (!java->ExceptionCheck())
        java->SetByteArrayRegion(value, 0, bytes.size(), bytes.data());
}

NATIVE(void, bind, jlong module, jint symbol, jlong handle)
{
    perform(java, [&] { return clport_module_bind(module_at(module), symbol, handle); });
}
