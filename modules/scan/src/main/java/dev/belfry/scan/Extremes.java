package dev.belfry.scan;

import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.WordVector;
import dev.belfry.spi.codec.Words;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The accumulators for max, whose sign is 1, and min, whose sign is -1. */
final class Extremes {
  private Extremes() {}

  static final class OfWords implements Accumulator {
    private final Input input;
    private final boolean floating;

    /** Turns a min into a max of inverted words. */
    private final long flip;

    private boolean found;
    private long bestRank = Long.MIN_VALUE;
    private long best;

    OfWords(Input input, int sign) {
      this.input = input;
      floating = input.type == Type.FLOAT8;
      flip = sign > 0 ? 0 : -1;
    }

    @Override
    public void add(Entries entries, int from, int to) {
      WordVector vector = input.words(entries);
      long[] words = vector.words();
      for (int i = from; i < to; i++) {
        if (!vector.isNull(i)) {
          offer(words[i]);
        }
      }
    }

    @Override
    public void merge(Accumulator other) {
      OfWords that = (OfWords) other;
      if (that.found) {
        offer(that.best);
      }
    }

    @Override
    public @Nullable Object result() {
      return found ? Words.toValue(input.type, best) : null;
    }

    private void offer(long word) {
      long rank = (floating ? Words.sortable(word) : word) ^ flip;
      if (rank >= bestRank) {
        bestRank = rank;
        best = word;
        found = true;
      }
    }
  }

  /** Compares key forms, and decodes only the best value of each run of entries. */
  static final class OfForms implements Accumulator {
    private final Input input;
    private final int sign;
    private byte[] bestForm = KeyBound.BOTTOM;
    private int bestLength;
    private @Nullable Object best;

    OfForms(Input input, int sign) {
      this.input = input;
      this.sign = sign;
    }

    @Override
    public void add(Entries entries, int from, int to) {
      EntryBuffer form = input.scratch;
      int bestEntry = -1;
      for (int i = from; i < to; i++) {
        form.clear();
        if (input.field.writeKey(entries, i, input.order, form)
            && offer(form.bytes(), form.length())) {
          bestEntry = i;
        }
      }
      if (bestEntry >= 0) {
        best = input.field.get(entries, bestEntry);
      }
    }

    @Override
    public void merge(Accumulator other) {
      OfForms that = (OfForms) other;
      if (that.best != null && offer(that.bestForm, that.bestLength)) {
        best = that.best;
      }
    }

    @Override
    public @Nullable Object result() {
      return best;
    }

    private boolean offer(byte[] form, int length) {
      if (bestLength > 0
          && sign * Arrays.compareUnsigned(form, 0, length, bestForm, 0, bestLength) <= 0) {
        return false;
      }
      if (bestForm.length < length) {
        bestForm = new byte[length];
      }
      System.arraycopy(form, 0, bestForm, 0, length);
      bestLength = length;
      return true;
    }
  }
}
