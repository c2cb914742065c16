package dev.belfry.sql.catalog;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.Optional;

/** Something that a role may do with an object, in the order in which PostgreSQL lists them. */
public enum Privilege {
  INSERT('a'),
  SELECT('r'),
  UPDATE('w'),
  DELETE('d'),
  TRUNCATE('D'),
  REFERENCES('x'),
  TRIGGER('t'),
  EXECUTE('X'),
  USAGE('U'),
  CREATE('C'),
  TEMPORARY('T'),
  CONNECT('c'),
  MAINTAIN('m');

  public final char letter;

  Privilege(char letter) {
    this.letter = letter;
  }

  /** The one that SQL names so, in either case. */
  public static Optional<Privilege> named(String name) {
    String word = Ascii.equalsIgnoreCase(name, "temp") ? "TEMPORARY" : Ascii.toUpperCase(name);
    return Arrays.stream(values()).filter(one -> one.name().equals(word)).findAny();
  }
}
