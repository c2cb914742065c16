package dev.belfry.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchPartsTest {
  private final BatchParts parts = new BatchParts();

  @Test
  void interleavedAndRepeatedPartsGiveEachBatchOnce() throws Exception {
    List<BatchParts.Part> first = BatchParts.of(batch(1), 400);
    List<BatchParts.Part> second = BatchParts.of(batch(2), 600);

    assertThat(parts.add(first.get(0).bytes(), 10)).isEmpty();
    assertThat(parts.add(second.get(0).bytes(), 11)).isEmpty();
    assertThat(parts.add(first.get(1).bytes(), 12)).isEmpty();
    assertThat(parts.add(first.get(0).bytes(), 13)).isEmpty();
    assertThat(parts.resumeAfter(13)).isEqualTo(9);
    assertThat(parts.add(first.get(2).bytes(), 14).orElseThrow().encode())
        .isEqualTo(batch(1).encode());
    assertThat(parts.resumeAfter(14)).isEqualTo(10);
    assertThat(parts.add(second.get(1).bytes(), 15).orElseThrow().encode())
        .isEqualTo(batch(2).encode());
    assertThat(parts.resumeAfter(15)).isEqualTo(15);
  }

  @Test
  void aNewAttemptReplacesAnUnfinishedOne() throws Exception {
    assertThat(parts.add(BatchParts.of(batch(1), 400).get(0).bytes(), 1)).isEmpty();
    assertThat(parts.add(BatchParts.of(batch(1), 4000).get(0).bytes(), 2)).isPresent();
    assertThat(parts.resumeAfter(2)).isEqualTo(2);
  }

  @Test
  void whatAnOldConnectionDeliversLateDoesNotUndoTheAttemptUnderWay() throws Exception {
    List<BatchParts.Part> current = BatchParts.of(batch(1), 600);
    Batch earlier = new Batch(1, 5, 6, 0, 0, List.of());

    assertThat(parts.add(current.get(0).bytes(), 1)).isEmpty();
    assertThat(parts.add(BatchParts.of(batch(1), 600).get(0).bytes(), 2)).isEmpty();
    assertThat(parts.add(BatchParts.of(earlier, 600).get(0).bytes(), 3)).isPresent();
    assertThat(parts.add(current.get(1).bytes(), 4)).isPresent();
    assertThat(parts.resumeAfter(4)).isEqualTo(4);
  }

  @Test
  void aSenderThatKeepsStartingAgainCostsNobodyABatch() throws Exception {
    List<BatchParts.Part> other = BatchParts.of(batch(2), 600);
    assertThat(parts.add(other.get(0).bytes(), 1)).isEmpty();
    for (int sequence = 2; sequence < 200; sequence++) {
      assertThat(parts.add(BatchParts.of(batch(1), 600).get(0).bytes(), sequence))
          .isEmpty();
    }
    assertThat(parts.add(other.get(1).bytes(), 200)).isPresent();
  }

  @Test
  void onlyAWholeBatchHasTheSameIdWhenItIsSentAgain() {
    assertThat(BatchParts.of(batch(1), 4000).get(0).id())
        .isEqualTo(BatchParts.of(batch(1), 4000).get(0).id())
        .isNotEqualTo(BatchParts.of(batch(2), 4000).get(0).id());
    assertThat(BatchParts.of(batch(1), 600).get(0).id())
        .isNotEqualTo(BatchParts.of(batch(1), 600).get(0).id());
  }

  @Test
  void textThatSomebodyPublishedIsNotTakenForALaterFormat() {
    byte[] text = "hello, is anybody listening on this subject?".getBytes(UTF_8);
    assertThatThrownBy(() -> parts.add(text, 1)).isInstanceOf(BatchParts.Unreadable.class);
  }

  @Test
  void aLaterFormatIsNotPassedOver() {
    byte[] message = BatchParts.of(batch(1), 4000).get(0).bytes();
    message[0] = 2;
    assertThatThrownBy(() -> parts.add(message, 1))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("format 2");
  }

  @Test
  void aDamagedMessageIsUnreadableOrHarmless() throws IOException {
    Random random = new Random(9);
    int unreadable = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] message = BatchParts.of(batch(1), 4000).get(0).bytes();
      message[1 + random.nextInt(90)] = (byte) random.nextInt();
      try {
        parts
            .add(message, round)
            .ifPresent(batch -> assertThat(batch.entries())
                .allMatch(
                    entry -> !entry.channel().isEmpty() && !entry.channel().contains("\0")));
      } catch (BatchParts.Unreadable e) {
        unreadable++;
      }
    }
    assertThat(unreadable).isGreaterThan(50);
  }

  private static Batch batch(long sender) {
    byte[] payload = new byte[1000];
    new Random(sender).nextBytes(payload);
    return new Batch(sender, 6, 7, 0, 0, List.of(new Batch.Entry(7, "café *>", payload)));
  }
}
