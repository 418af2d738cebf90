/** The text of a TQL query, parsed into a tree in which every part knows its place. */
package io.cistern.internal.query.syntax;
