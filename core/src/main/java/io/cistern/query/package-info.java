/** TQL, the query language: planning and running. Start at {@link io.cistern.query.Query}. */
package io.cistern.query;
