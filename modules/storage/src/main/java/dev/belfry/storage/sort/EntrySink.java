package dev.belfry.storage.sort;

/** Takes entries, and copies what it keeps of them. */
public interface EntrySink {
  /** Adds an entry whose key is followed directly by its value. */
  void add(byte[] entry, int offset, int keyLength, int valueLength);
}
