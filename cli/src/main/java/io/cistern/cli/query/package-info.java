/** Commands that look into containers: queries, shells and analyses. */
package io.cistern.cli.query;
