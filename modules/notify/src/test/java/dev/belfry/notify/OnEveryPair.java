package dev.belfry.notify;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a subclass's tests on each queue with each registry. */
@ParameterizedClass
@CsvSource({
  "paged,channel",
  "paged,direct",
  "paged,database",
  "memory,channel",
  "memory,direct",
  "memory,database"
})
abstract class OnEveryPair {
  @Parameter(0)
  String queue;

  @Parameter(1)
  String registry;

  Rig rig;

  /** Listens on "a" in the sender's database. */
  NotifySession ear;

  @BeforeEach
  void open() {
    reopen();
  }

  void reopen(String... settings) {
    rig = new Rig(queue, registry, settings);
    ear = rig.session(1, "a");
  }

  @AfterEach
  void close() {
    rig.close();
  }
}
