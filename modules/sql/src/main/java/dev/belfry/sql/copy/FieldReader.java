package dev.belfry.sql.copy;

/** Puts the fields of one of COPY's columns into the row that is being read. */
interface FieldReader {
  void read(byte[] bytes, int offset, int length);
}
