function shout(word) {
  return word.toUpperCase() + "!";
}

/** @param {number[]} prices */
function total(prices, { tax = 0 } = {}) {
  if (prices.length === 0) throw new Error("nothing to add");
  return prices.reduce((sum, price) => sum + price, tax);
}

module.exports = { shout, total };
