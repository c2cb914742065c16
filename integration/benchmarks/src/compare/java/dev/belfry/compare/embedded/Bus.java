package dev.belfry.compare.embedded;

import java.util.List;

/** Carries messages in order to a listener on another thread. */
interface Bus extends AutoCloseable {
  void send(List<String> payloads);

  @Override
  void close();
}
