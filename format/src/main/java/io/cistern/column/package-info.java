/** Column types, and readings held column by column in primitive arrays. */
package io.cistern.column;
