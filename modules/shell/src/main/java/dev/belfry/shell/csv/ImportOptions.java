package dev.belfry.shell.csv;

import dev.belfry.api.Type;
import dev.belfry.shell.text.Notation.DateOrder;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about a file. Null leaves a matter to be detected.
 *
 * @param skip the number of lines above the header
 * @param key the primary key of a new table; empty for none
 * @param nulls further spellings of NULL
 * @param ignored columns of the file to leave out
 * @param skippedLines the numbers of lines whose rows are left out
 * @param keepTotals whether a last row that is labelled as a total is data
 * @param pad whether a short row ends in NULLs
 */
public record ImportOptions(
    @Nullable Charset encoding,
    @Nullable Character separator,
    @Nullable Integer skip,
    @Nullable Boolean header,
    @Nullable Character decimalMark,
    @Nullable DateOrder dateOrder,
    @Nullable List<String> key,
    Map<String, Type> types,
    List<String> nulls,
    List<String> ignored,
    Set<Long> skippedLines,
    boolean keepTotals,
    boolean trim,
    boolean pad,
    boolean formulaGuard) {}
