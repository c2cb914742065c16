package dev.belfry.storage.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Reservation;
import dev.belfry.testkit.SimulatedDisk;
import dev.belfry.testkit.support.UnboundedMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SorterTest {
  /** Keys share long prefixes, repeat, and differ in trailing zeros alone. */
  @ParameterizedTest
  @CsvSource({
    "1, 0, 4096",
    "2, 40, 4096",
    "3, 20000, 4096",
    "4, 20000, 100000",
    "5, 20000, 99000000"
  })
  void agreesWithAPlainSort(long seed, int count, long budgetBytes) {
    SplittableRandom random = new SplittableRandom(seed);
    SimulatedDisk disk = new SimulatedDisk(seed);
    List<String> expected = new ArrayList<>();
    List<String> sorted = new ArrayList<>();
    Reservation memory = new UnboundedMemory().reserve("a sort");
    try (Sorter sorter = new Sorter(disk.root(), budgetBytes, Long.MAX_VALUE, memory)) {
      for (int i = 0; i < count; i++) {
        int keyLength = random.nextInt(30);
        byte[] entry = new byte[keyLength + (i % 5000 == 1 ? 100_000 : random.nextInt(4))];
        for (int changes = random.nextInt(4); changes > 0 && entry.length > 0; changes--) {
          entry[random.nextInt(entry.length)] = (byte) (random.nextInt(3) * 127);
        }
        sorter.add(entry, 0, keyLength, entry.length - keyLength);
        expected.add(describe(
            Arrays.copyOf(entry, keyLength), Arrays.copyOfRange(entry, keyLength, entry.length)));
      }
      for (EntrySource entries = sorter.sorted(); entries.next(); ) {
        sorted.add(describe(entries.key(), entries.value()));
      }
    }
    assertThat(
            sorted.stream().map(entry -> entry.substring(0, entry.indexOf(' '))).toList())
        .isSorted();
    assertThat(sorted.stream().sorted().toList())
        .isEqualTo(expected.stream().sorted().toList());
    assertThat(disk.files()).isEmpty();
  }

  private static String describe(byte[] key, byte[] value) {
    return HexFormat.of().formatHex(key) + " " + Arrays.hashCode(value);
  }
}
