// What the witness and the referee add to Oclgrind's log. Each thing is told once.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_log_source)
#elif !defined(PLUGIN_LOG_HPP)
#define PLUGIN_LOG_HPP

#include "code.hpp"
#include "counters.h"

class Log {
  public:
    explicit Log(const oclgrind::Context *of) : context(of) {
    }

    void tell_fact(const std::string &fact) {
        if (told.insert(fact).second)
            context->notifyMessage(oclgrind::INFO, (FACT_SIGN + fact).c_str());
    }

    // Oclgrind adds the line that is running.
    void tell_fault(const char *words) {
        if (told.insert(words).second)
            context->logError(words);
    }

  private:
    const oclgrind::Context *context;
    std::set<std::string> told;
};

#endif
