/** What the contract suites share with Belfry's own tests. It is not exported. */
@NullMarked
package dev.belfry.testkit.support;

import org.jspecify.annotations.NullMarked;
