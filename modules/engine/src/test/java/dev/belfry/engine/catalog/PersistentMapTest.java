package dev.belfry.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PersistentMapTest {
  @Test
  void everyVersionKeepsItsContentsEvenWithKeysOfOneHash() {
    Random random = new Random(3);
    Map<Long, Integer> model = new HashMap<>();
    PersistentMap<Long, Integer> map = PersistentMap.empty();
    List<Map.Entry<Map<Long, Integer>, Map<Long, Integer>>> versions = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      long number = random.nextInt(3000);
      long key = number < 100 ? (number << 32) | number : number; // The first hundred hash to 0.
      Integer value = random.nextInt(3) == 0 ? null : step;
      model.compute(key, (same, old) -> value);
      map = map.with(key, value);
      assertThat(map.get(key)).isEqualTo(value);
      if (step % 1000 == 0) {
        versions.add(Map.entry(Map.copyOf(model), map));
      }
    }
    for (var version : versions) {
      assertThat(version.getValue()).hasSameSizeAs(version.getKey());
      assertThat(new HashMap<>(version.getValue())).isEqualTo(version.getKey());
    }
  }
}
