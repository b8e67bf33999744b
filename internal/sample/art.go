package sample

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
)

// An artwork gives the colour at a point of a sheet that is 1 wide and sheetHeight high.
type artwork func(x, y float64) color

const sheetHeight = 1.36

type color struct{ r, g, b float64 }

func hex(n int) color { return color{float64(n >> 16), float64(n >> 8 & 0xff), float64(n & 0xff)} }

var (
	paper, ink, navy = hex(0xf6eedf), hex(0x22201e), hex(0x1d3557)
	red, orange      = hex(0xd9481c), hex(0xee8a3c)
	gold, blush      = hex(0xf2bd4b), hex(0xf2c4ae)
	teal, sage       = hex(0x2a7f7a), hex(0x9dbfa8)
)

func (c color) mix(other color, share float64) color {
	share = min(max(share, 0), 1)
	return color{c.r + (other.r-c.r)*share, c.g + (other.g-c.g)*share, c.b + (other.b-c.b)*share}
}

// paint lays a colour inside a shape, with a smooth edge. distance is from the shape's edge, and negative inside.
func (c color) paint(distance float64, other color) color { return c.mix(other, 0.5-distance*330) }

func disc(x, y, radius float64) float64 { return math.Sqrt(x*x+y*y) - radius }

func box(x, y, halfWidth, halfHeight float64) float64 {
	dx, dy := math.Abs(x)-halfWidth, math.Abs(y)-halfHeight
	return disc(max(dx, 0), max(dy, 0), 0) + min(max(dx, dy), 0)
}

func sunrise(x, y float64) color {
	c := paper.mix(blush, y*1.2)
	for i, ring := range [...]color{blush.mix(gold, 0.45), gold, orange, red} {
		c = c.paint(disc(x-0.5, y-0.74, 0.56-0.1*float64(i)), ring)
	}
	c = c.paint(0.8-y, navy)
	row := math.Round((y - 0.8) / 0.065)
	if row >= 1 && row <= 7 {
		c = c.paint(box(x-0.5-0.025*math.Sin(row*2.4), y-0.8-row*0.065, 0.29-row*0.036, 0)-0.012, orange.mix(gold, row/7))
	}
	return c
}

// hills are layers of a landscape under a sun. shape is a wave of period 2π.
func hills(sky, sun, far, near color, shape func(float64) float64) artwork {
	return func(x, y float64) color {
		c := sky.paint(disc(x-0.68, y-0.3, 0.13), sun)
		for i := 0.0; i < 5; i++ {
			if top := 0.56 + i*0.15; y > top-0.13 {
				c = c.paint(top+0.085*shape(x*(5.5-i*0.5)+i*2.3)+0.02*shape(x*11+i)-y, far.mix(near, i/4))
			}
		}
		return c
	}
}

func zigzag(angle float64) float64 { return math.Abs(math.Mod(angle/math.Pi, 2)-1)*2 - 1 }

func tiles(x, y float64) color {
	palette := [...]color{red, paper, navy, gold, blush, teal, paper}
	column, u := math.Modf(x * 3)
	row, w := math.Modf(y / sheetHeight * 4)
	n := int(column + 3*row)
	corner := n * 7 / 3
	return palette[n*3%7].paint(disc(u-float64(corner%2), w-float64(corner/2%2), 1)/3, palette[(n*3+2)%7])
}

func arches(x, y float64) color {
	c := paper.paint(disc(x-0.5, y-0.2, 0.085), red)
	for i, band := range [...]color{teal, sage, gold, orange, red, paper} {
		c = c.paint(max(disc(x-0.5, min(y-0.78, 0), 0.42-0.068*float64(i)), y-1.26), band)
	}
	return c
}

func moons(x, y float64) color {
	column, u := math.Modf(x * 3)
	row, w := math.Modf(y / sheetHeight * 4)
	moon := disc(u-0.5, w-0.5, 0.36) / 3
	shadow := disc(u-0.5-(column+3*row-5.5)*0.1-math.Copysign(0.1, column+3*row-5.5), w-0.5, 0.38) / 3
	return navy.paint(moon, navy.mix(paper, 0.1)).paint(max(moon, -shadow), gold.mix(paper, row/4))
}

func tide(x, y float64) color {
	c := blush.paint(disc(x-0.32, y-0.3, 0.16), red)
	last := math.Floor((y - 0.55) / 0.11)
	for row := max(last-1, 0); row <= last+2; row++ {
		_, u := math.Modf(x*3 + row/2)
		distance := disc((u-0.5)/3, min(y-0.66-row*0.11, 0), 0.18)
		c = c.paint(distance, paper).paint(distance+0.014, teal.mix(navy, row/6)).paint(math.Abs(distance+0.07)-0.005, sage)
	}
	return c
}

func orbits(x, y float64) color {
	x, y = x-0.5, y-sheetHeight/2
	c := ink.paint(disc(x, y, 0.13), gold)
	for i, planet := range [...]color{blush, red, sage, orange} {
		radius, angle := 0.22+0.11*float64(i), 0.6+float64(i*i)*1.28+float64(i)*1.9
		if ring := math.Abs(disc(x, y, radius)); ring < 0.06 {
			c = c.paint(ring-0.002, paper).paint(disc(x-radius*math.Cos(angle), y-radius*math.Sin(angle), 0.03+0.007*float64(i)), planet)
		}
	}
	return c
}

// framed hangs an artwork on a wall. The scene is 1 by 1.
func framed(art artwork, wall color) artwork {
	const width = 0.47
	return func(x, y float64) color {
		x, y = x-0.5, y-0.5
		edge := max(math.Abs(x)-width/2, math.Abs(y)-width*sheetHeight/2)
		if edge < 0 {
			return art(x/width+0.5, y/width+sheetHeight/2)
		}
		shade := min(max(1-(box(x-0.012, y-0.02, width/2, width*sheetHeight/2)-0.03)/0.075, 0), 1)
		return wall.mix(ink, 0.05*(x+y+0.5)+0.42*shade*shade).paint(edge-0.058, ink).paint(edge-0.046, hex(0xfdfbf7))
	}
}

// closeUp fills the scene with the middle of an artwork.
func closeUp(art artwork) artwork {
	return func(x, y float64) color { return art(x, y+(sheetHeight-1)/2) }
}

func photograph(scene artwork) ([]byte, error) {
	const size = 720
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	for i := range size * size {
		c := scene((float64(i%size)+0.5)/size, (float64(i/size)+0.5)/size)
		*(*[4]byte)(picture.Pix[4*i:]) = [4]byte{byte(c.r), byte(c.g), byte(c.b), 0xff}
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 92})
	return file.Bytes(), err
}
