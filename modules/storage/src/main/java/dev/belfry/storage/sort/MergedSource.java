package dev.belfry.storage.sort;

import java.util.List;

/** The entries of several sources, in one order. Equal keys are all kept. */
public final class MergedSource extends EntrySource {
  private final List<EntrySource> sources;

  /** A binary heap of the sources that have an entry, the smallest key on top. */
  private final EntrySource[] heap;

  private int size;
  private boolean started;

  private MergedSource(List<EntrySource> sources) {
    this.sources = List.copyOf(sources);
    this.heap = new EntrySource[sources.size()];
  }

  /** Closing the result closes the sources. */
  public static EntrySource of(List<EntrySource> sources) {
    return sources.size() == 1 ? sources.get(0) : new MergedSource(sources);
  }

  @Override
  public boolean next() {
    if (!started) {
      start();
    } else if (size > 0) {
      if (!heap[0].next()) {
        heap[0] = heap[--size];
      }
      sink(0);
    }
    if (size == 0) {
      return false;
    }
    EntrySource top = heap[0];
    moveTo(top.bytes);
    offset = top.offset;
    keyLength = top.keyLength;
    valueLength = top.valueLength;
    return true;
  }

  private void start() {
    started = true;
    for (EntrySource source : sources) {
      if (source.next()) {
        heap[size++] = source;
      }
    }
    for (int parent = size / 2 - 1; parent >= 0; parent--) {
      sink(parent);
    }
  }

  private void sink(int start) {
    EntrySource sinking = heap[start];
    int place = start;
    for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && heap[child + 1].compareKeyTo(heap[child]) < 0) {
        child++;
      }
      if (sinking.compareKeyTo(heap[child]) <= 0) {
        break;
      }
      heap[place] = heap[child];
      place = child;
    }
    if (place != start) {
      heap[place] = sinking;
    }
  }

  @Override
  public void close() {
    sources.forEach(EntrySource::close);
  }
}
