// What a user is told when a kernel cannot run, and the cache of built kernels.
#include "testing.h"

using namespace testing;
using clport::configure;

void answer(int *out) { clport::launch(answer, out); }
void extra_argument(int *out, int extra) { clport::launch(extra_argument, out, extra); }
void renamed() { clport::launch(renamed); }
void untranslated() { clport::launch(untranslated); }
void broken() { clport::launch(broken); }

#include "diagnostics.cl.h"
CLPORT_PROGRAM(1)
{
    program.kernel(::answer, "answer");
    program.kernel(::extra_argument, "answer");
    program.kernel(::renamed, "no_such_kernel");
}

// Also checks that the message comes only once, and the error every time.
template <class Launch> static std::string message_of(Launch launch, cudaError_t error)
{
    const auto attempt = [&] {
        launch();
        EXPECT_ERROR(cudaGetLastError(), error);
    };
    const std::string message = output_of(attempt);
    EXPECT(output_of(attempt).empty());
    return message;
}

static void failed_launches_explain_themselves()
{
    EXPECT_CONTAINS(message_of([] { (configure(1, 1), untranslated()); }, cudaErrorInvalidDeviceFunction),
                    "was not translated");
    EXPECT_CONTAINS(message_of([] { (configure(1, 1), renamed()); }, cudaErrorInvalidDeviceFunction),
                    "no kernel of that name");
    EXPECT_CONTAINS(message_of([] { (configure(1, 1), extra_argument(nullptr, 0)); }, cudaErrorInvalidDeviceFunction),
                    "the host code passes 2");
    EXPECT_CONTAINS(message_of([] { answer(nullptr); }, cudaErrorMissingConfiguration), "clport::configure");

    const clport::Program program("broken.cl", "__kernel void broken() { undeclared_name = 1; }",
                                  [](clport::Program &described) { described.kernel(broken, "broken"); });
    const std::string message = message_of([] { (configure(1, 1), broken()); }, cudaErrorInvalidKernelImage);
    EXPECT_CONTAINS(message, "cannot build broken.cl");
    EXPECT_CONTAINS(message, "undeclared_name");
}

// Like most CUDA programs, this checks no error code.
static void print_answer()
{
    int value = 0, *out = nullptr;
    cudaMalloc(&out, sizeof value);
    (configure(1, 1), answer(out));
    cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
    std::printf("%d %s", value, cudaGetErrorName(cudaGetLastError()));
}

static bool shell(const std::string &command) { return std::system(command.c_str()) == 0; }

static void devices_are_chosen(const char *self)
{
    const std::string name = properties().name;
    EXPECT(output_of_self(self, "CLPORT_DEVICE='" + name + "'", "answer") == "42 cudaSuccess");
    for (const char *wanted : {"99", "abacus"}) {
        const std::string output = output_of_self(self, std::string("CLPORT_DEVICE=") + wanted, "answer");
        EXPECT_CONTAINS(output, "matches no OpenCL device");
        EXPECT_CONTAINS(output, name);
        EXPECT_CONTAINS(output, "0 cudaErrorNoDevice");
        EXPECT(output.rfind("clport:") == 0);
    }
    EXPECT_CONTAINS(output_of_self(self, "-u OCL_ICD_FILENAMES -u LD_PRELOAD OCL_ICD_VENDORS=/nonexistent", "answer"),
                    "no OpenCL device was found");
}

static void the_cache_is_used_and_distrusted(const char *self)
{
    char folder[] = "/tmp/clport-cache-XXXXXX";
    EXPECT(mkdtemp(folder));
    const std::string in_folder = std::string("cd ") + folder + " && ";
    const auto answers = [&](const std::string &cache) {
        return output_of_self(self, "CLPORT_CACHE_DIR=" + cache, "answer") == "42 cudaSuccess";
    };
    const std::string cache = std::string(folder) + "/new/cache";

    EXPECT(answers(cache));
    EXPECT(shell(in_folder + "ls -i new/cache >before && test -s before && test -z \"$(find new -perm /077)\""));
    // An entry that is written again becomes another file.
    EXPECT(answers(cache));
    EXPECT(shell(in_folder + "ls -i new/cache | cmp -s - before"));
    EXPECT(shell(in_folder + "truncate -s -1 new/cache/*"));
    EXPECT(answers(cache));
    EXPECT(!shell(in_folder + "ls -i new/cache | cmp -s - before"));
    // Storing an entry drops the oldest until the rest fit, and nothing that is not an entry.
    const std::string in_cache = in_folder + "cd new/cache && ";
    EXPECT(shell(in_cache + "rm * && truncate -s 2M 000000000000000a 000000000000000b notes && "
                            "touch -d 2001-01-01 notes 000000000000000b && touch -d 2002-01-01 000000000000000a"));
    EXPECT(answers(cache + " CLPORT_CACHE_MB=3"));
    EXPECT(shell(in_cache + "test -f notes -a -f 000000000000000a -a ! -e 000000000000000b -a $(ls | wc -l) -gt 2"));
    EXPECT(answers(std::string(folder) + "/before/not-a-folder"));
    EXPECT(shell(std::string("rm -r ") + folder));
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        print_answer();
        return 0;
    }
    failed_launches_explain_themselves();
    devices_are_chosen(argv[0]);
    the_cache_is_used_and_distrusted(argv[0]);
    return result();
}
