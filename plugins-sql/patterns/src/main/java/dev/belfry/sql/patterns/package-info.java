/**
 * Regular expressions and SIMILAR TO.
 *
 * <p>PostgreSQL takes the longest or the shortest match of the whole expression, and then shares
 * that text among the groups by their own preferences. No Java library does either, so this has its
 * own engine: {@code RegexParser} makes a tree, {@code Automaton} a nondeterministic automaton of
 * it, {@code Simulation} runs that without backtracking, and {@code Dissection} finds the groups. A
 * search takes linear time unless the expression looks around or refers back, and every one obeys a
 * cancel. Only the nesting of an expression, which is limited, takes stack.
 */
@NullMarked
package dev.belfry.sql.patterns;

import org.jspecify.annotations.NullMarked;
