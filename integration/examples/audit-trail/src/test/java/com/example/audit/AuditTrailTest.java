package com.example.audit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTrailTest {
  @Test
  void writesWhatWasSentBeforeItListened(@TempDir Path folder) throws Exception {
    try (Belfry belfry = Belfry.open(folder.resolve("data"))) {
      AuditTrail trail = new AuditTrail(belfry, folder.resolve("trail"));
      Database db = belfry.database("belfry");
      db.write(tx -> tx.publish(AuditTrail.NAME, "door opened"));
      try (Listener listener = db.listenFrom(AuditTrail.NAME, 0)) {
        trail.handle(listener.poll(Duration.ofSeconds(30)).get(0));
      }
      trail.close();
    }
    assertEquals("door opened\n", Files.readString(folder.resolve("trail")));
  }
}
