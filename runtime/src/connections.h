// NVIDIA's driver opens a connection to the device for each stream that it could run at once, for kernels and for each
// kind of copy. That takes most of a context's making, and a program that cannot make a stream has no use for them.
#ifndef CLPORT_CONNECTIONS_H
#define CLPORT_CONNECTIONS_H

// See with_streams.h.
extern "C" void clport_expect_streams();

namespace clport::runtime
{

// While this exists, the environment asks a driver that starts, or makes a context, for few connections, unless the
// program needs more or the user has chosen.
class FewConnections
{
public:
    FewConnections();
    ~FewConnections();
    FewConnections(const FewConnections &) = delete;

private:
    bool is_set_ = false;
};

} // namespace clport::runtime

#endif
