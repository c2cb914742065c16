package dev.belfry.storage.sort;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The order of keys, which is that of their unsigned bytes. */
public final class Keys {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Keys() {}

  /** Most keys differ within a few words, which take less time than the JDK's call to start. */
  public static int compare(
      byte[] key, int at, int length, byte[] other, int otherAt, int otherLength) {
    int same = 0;
    for (int shared = Math.min(length, otherLength);
        shared - same >= Long.BYTES;
        same += Long.BYTES) {
      long word = (long) WORD.get(key, at + same);
      long otherWord = (long) WORD.get(other, otherAt + same);
      if (word != otherWord) {
        return Long.compareUnsigned(word, otherWord);
      }
    }
    return Arrays.compareUnsigned(
        key, at + same, at + length, other, otherAt + same, otherAt + otherLength);
  }
}
