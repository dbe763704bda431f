<?php

/*
 * A page renderer on Twig.
 *
 * Each job renders one page of a catalogue, through a layout, an included template and a macro.
 * The templates are compiled once, by the first job.
 */

use Twig\Environment;
use Twig\Loader\ArrayLoader;

error_reporting(E_ALL & ~E_DEPRECATED);
set_include_path('/usr/share/php');
require 'Twig/autoload.php';

const PRODUCTS = /*products*/25;

const TEMPLATES = [
    'layout.html' => <<<'TWIG'
        <!DOCTYPE html>
        <title>{% block title %}Shop{% endblock %}</title>
        <nav>{% for link in menu %}<a href="/{{ link|url_encode }}">{{ link|capitalize }}</a>{% endfor %}</nav>
        <main>{% block content %}{% endblock %}</main>
        TWIG,
    'macros.html' => <<<'TWIG'
        {% macro price(cents) %}<b>{{ (cents / 100)|number_format(2) }}</b>{% endmacro %}
        TWIG,
    'product.html' => <<<'TWIG'
        {% import 'macros.html' as shop %}
        <li class="{{ cycle(['odd', 'even'], loop.index0) }}">
          {{ product.name|title }} in {{ product.category.name }}: {{ shop.price(product.cents) }}
          {% if product.tags is not empty %}({{ product.tags|map(tag => tag|upper)|join(', ') }}){% endif %}
        </li>
        TWIG,
    'category.html' => <<<'TWIG'
        {% extends 'layout.html' %}
        {% block title %}{{ category.name }} - {{ parent() }}{% endblock %}
        {% block content %}
          <p>{{ category.products|filter(product => product.cents < 2000)|length }} bargains</p>
          <ul>
          {% for product in category.products|sort((a, b) => a.cents <=> b.cents) %}
            {% include 'product.html' %}
          {% endfor %}
          </ul>
        {% endblock %}
        TWIG,
];

final class Category
{
    /** @var list<Product> */
    public array $products = [];

    public function __construct(public string $name)
    {
    }
}

final class Product
{
    /** @param list<string> $tags */
    public function __construct(public Category $category, public string $name, public int $cents, public array $tags)
    {
        $category->products[] = $this;
    }
}

$twig = new Environment(new ArrayLoader(TEMPLATES), ['strict_variables' => true]);
$twig->addGlobal('menu', ['home', 'new arrivals', 'offers', 'contact']);

function job(int $n): int
{
    global $twig;
    $category = new Category("Tools & parts $n");
    for ($i = 0; $i < PRODUCTS; $i++) {
        $tags = array_slice(['new', 'sale', 'last few'], ($n + $i) % 4);
        new Product($category, "spanner <$i>", 100 + ($n * 31 + $i * 977) % 5000, $tags);
    }
    return crc32($twig->render('category.html', ['category' => $category]));
}
