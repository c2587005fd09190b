// SPDX-License-Identifier: GPL-2.0
// Added to the end of a flame graph, to look at it as the browser has laid it out.
// Leaves its verdict in an attribute of the root.
const all = [...document.querySelectorAll('g')];
const place = box => box.children[1].getBBox();
const named = name => all.find(box => box.children[0].textContent.startsWith(name + ': '));
const click = box => box.dispatchEvent(new MouseEvent('click'));
const faults = [];

function expect(good, what) {
	if (!good)
		faults.push(what);
}

expect(all.length > 20, 'too few boxes');
expect(document.querySelectorAll('script').length === 2 && !document.querySelector('b'),
       'a name became markup');
expect(named('<b>&"]]\x3e\\x1b[2J'), 'the odd name is not there as text');

const places = all.map(place);
const whole = places[0];
for (const box of all.slice(1)) {
	const at = place(box);
	expect(places.some(below => below.y - at.y === 17 && below.x <= at.x + 0.02 &&
				   below.x + below.width >= at.x + at.width - 0.02),
	       'a box stands on nothing');
	expect(box.children[2].getComputedTextLength() <= at.width, 'a label overflows its box');
}

const small = named('do_filp_open');
const width = place(small).width;
click(small);
expect(width < whole.width / 2 && Math.abs(place(small).width - whole.width) < 1, 'no zoom');
expect(small.children[2].textContent === 'do_filp_open', 'no label after the zoom');
click(all[0]);
expect(Math.abs(place(small).width - width) < 0.1, 'no way back');

document.documentElement.setAttribute('data-verdict', [...new Set(faults)].join(', ') || 'good');
