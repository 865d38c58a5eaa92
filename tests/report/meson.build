foreach topic : ['animation', 'charts', 'page']
  test('report_' + topic,
    executable('test_report_' + topic, 'test_' + topic + '.c', 'scene.c', scratch,
      dependencies: [test_dep, report_dep],
    ),
    suite: 'unit',
    timeout: 300,
  )
endforeach
