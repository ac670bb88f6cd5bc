// Drivers that hold LLVM put in its signal handlers as they start. Those swallow SIGUSR1, with which a batch system
// asks a program for a checkpoint. So the handlers of signals from outside are put back. Those of faults stay: PoCL
// needs one.
#ifndef CLPORT_KEPT_SIGNALS_H
#define CLPORT_KEPT_SIGNALS_H

#include <csignal>
#include <iterator>

namespace clport::runtime
{

class KeptSignals
{
public:
    KeptSignals()
    {
        for (size_t i = 0; i < std::size(SIGNALS); i++)
            sigaction(SIGNALS[i], nullptr, &actions_[i]);
    }
    ~KeptSignals()
    {
        for (size_t i = 0; i < std::size(SIGNALS); i++)
            sigaction(SIGNALS[i], &actions_[i], nullptr);
    }
    KeptSignals(const KeptSignals &) = delete;
    KeptSignals &operator=(const KeptSignals &) = delete;

private:
    static constexpr int SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGXCPU, SIGXFSZ};
    struct sigaction actions_[std::size(SIGNALS)];
};

} // namespace clport::runtime

#endif
