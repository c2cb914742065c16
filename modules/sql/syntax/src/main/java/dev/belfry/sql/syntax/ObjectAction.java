package dev.belfry.sql.syntax;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An action that renames, moves or tunes an object, or that changes a table's columns. */
public sealed interface ObjectAction extends TableAction {
  record Rename(String name) implements ObjectAction {}

  record SetSchema(String schema) implements ObjectAction {}

  /** A null user is the current one. */
  record SetOwner(@Nullable String user) implements ObjectAction {}

  /** ENABLE or DISABLE, or with {@code forces} FORCE or NO FORCE. */
  record SetRowSecurity(boolean forces, boolean isOn) implements ObjectAction {}

  record SetLogged(boolean isLogged) implements ObjectAction {}

  /** Storage parameters, or the options of a view. An empty value resets one. */
  record SetOptions(Map<String, String> options) implements ObjectAction {}

  record AlterSequence(SequenceOptions options) implements ObjectAction {}

  /** One ADD: a column with its own constraints, or just a constraint. */
  record Add(boolean ifAbsent, TableElements elements) implements ObjectAction {}

  record Attach(QualifiedName partition, PartitionSyntax.Bound bound) implements ObjectAction {}

  /** Says that an index of a partition is that partition's part of the altered one. */
  record AttachIndex(QualifiedName index) implements ObjectAction {}

  record Detach(QualifiedName partition) implements ObjectAction {}

  /** Changes a column that exists. */
  sealed interface OnColumn extends ObjectAction {
    String column();
  }

  record DropColumn(String column, boolean ifExists, boolean cascade) implements OnColumn {}

  record RenameColumn(String column, String name) implements OnColumn {}

  record Retype(String column, TypeName type, @Nullable Expression using) implements OnColumn {}

  record SetNullable(String column, boolean isNullable) implements OnColumn {}

  /** SET STATISTICS, STORAGE or COMPRESSION, none of which changes an answer. */
  record TuneColumn(String column) implements OnColumn {}

  record AddIdentity(String column, Identity identity) implements OnColumn {}

  /** A null {@code always} stays as it is. */
  record SetIdentity(String column, @Nullable Boolean always, SequenceOptions options)
      implements OnColumn {}

  record DropIdentity(String column, boolean ifExists) implements OnColumn {}
}
