package dev.belfry.nbtree;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.io.Checksums;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins every byte of a leaf and an inner page, also those that this release would not misread. */
class PageLayoutTest {
  /** A new layout needs a new format version, and an entry of its own. None is ever edited. */
  private static final Map<Integer, String> CHECKSUMS_BY_VERSION = Map.of(1, "c7ee0924 3edaf74d");

  private static final int ENTRIES = 40;

  @Test
  void layoutChangesOnlyWithTheFormatVersion() {
    assertThat("%08x %08x".formatted(checksumOfPage(0), checksumOfPage(1)))
        .as("the pages' bytes. A change of them must raise Header.FORMAT_VERSION")
        .isEqualTo(CHECKSUMS_BY_VERSION.get(Header.FORMAT_VERSION));
  }

  private static int checksumOfPage(int level) {
    Run run = new Run(ENTRIES);
    run.clear(level);
    run.setBounds(bytes("key"), bytes("kez and on"));
    for (int i = 0; i < ENTRIES; i++) {
      byte[] key = bytes("key " + (100 + i) + "x".repeat(i % 7));
      if (level == 0) {
        run.add(key, bytes("value " + i), i == 17);
      } else {
        run.addChild(key, 1000 + i, 3 * i);
      }
    }
    byte[] page = new byte[Page.BYTES];
    run.write(0, ENTRIES, page);
    if (level == 0) {
      Page.setLeft(page, 0x01020304);
      Page.setRight(page, 0x05060708);
    }
    return Checksums.of(page, 0, page.length);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(US_ASCII);
  }
}
