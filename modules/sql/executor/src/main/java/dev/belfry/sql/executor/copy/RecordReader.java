package dev.belfry.sql.executor.copy;

/** Finds the records of one of COPY's formats, and their fields. */
interface RecordReader {
  /** What {@link #read} returns while the rest of a record has yet to arrive. */
  int INCOMPLETE = -1;

  /** Receives a record's fields. */
  interface Sink {
    void field(byte[] bytes, int offset, int length);

    void nullField();

    void endRecord();
  }

  /**
   * Passes on the record at {@code start}, if all of it lies before {@code end}, and returns where
   * the next one starts. With {@code last}, no more bytes will come. It may change the bytes of a
   * record that it passes on.
   */
  int read(byte[] bytes, int start, int end, boolean last, Sink sink);
}
